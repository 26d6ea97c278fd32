package dev.gallop.ui;

/** Reads a request's parameters. Spark answers an illegal argument with status 400. */
final class Parameters {
  private Parameters() {}

  static long number(Page.Request request, String name, long least, long fallback) {
    String text = request.parameter(name);
    if (text == null) {
      return fallback;
    }
    if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least) {
      throw new IllegalArgumentException(
          name + " is '" + text + "', but must be a number, " + least + " or more");
    }
    return Long.parseLong(text);
  }
}
