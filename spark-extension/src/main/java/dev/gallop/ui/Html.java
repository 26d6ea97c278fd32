package dev.gallop.ui;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.StringEscapeUtils;

/** An element of HTML or SVG. Whatever is not itself an element goes in as text. */
final class Html {
  private final String tag;
  private final StringBuilder attributes = new StringBuilder();
  private final List<Object> children = new ArrayList<>();

  private Html(String tag) {
    this.tag = tag;
  }

  static Html of(String tag, Object... children) {
    return new Html(tag).add(children);
  }

  static Html link(String url, Object... children) {
    return of("a", children).with("href", url);
  }

  /** Takes elements, texts, and lists of either. */
  Html add(Object... more) {
    for (Object child : more) {
      if (child instanceof List<?> list) {
        add(list.toArray());
      } else {
        children.add(child);
      }
    }
    return this;
  }

  Html with(String attribute, Object value) {
    attributes.append(' ').append(attribute).append("=\"").append(escape(value)).append('"');
    return this;
  }

  Html styled(String classes) {
    return with("class", classes);
  }

  @Override
  public String toString() {
    StringBuilder out = new StringBuilder("<").append(tag).append(attributes).append('>');
    children.forEach(child -> out.append(child instanceof Html ? child : escape(child)));
    return out.append("</").append(tag).append('>').toString();
  }

  private static String escape(Object text) {
    return StringEscapeUtils.escapeHtml4(text.toString());
  }
}
