/** JMH benchmarks of the steps that a frame goes through. */
@NullMarked
package dev.asobi.spring.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
