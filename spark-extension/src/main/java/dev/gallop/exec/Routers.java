package dev.gallop.exec;

import dev.gallop.core.shuffle.Router;
import java.io.Serializable;
import java.util.function.Supplier;

/** Makes a router in each map task. It must route a row the same way each time that it is asked. */
@FunctionalInterface
public interface Routers extends Supplier<Router>, Serializable {}
