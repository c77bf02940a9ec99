/** The Java processes that are measured: the starter, and bare Netty. */
@NullMarked
package dev.asobi.spring.benchmarks.client;

import org.jspecify.annotations.NullMarked;
