/** The client behind a {@code Puppet}. */
@NullMarked
package dev.asobi.spring.test.internal.puppet;

import org.jspecify.annotations.NullMarked;
