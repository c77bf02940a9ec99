/** Auto-configuration: the properties, and the wiring of everything else. */
@NullMarked
package dev.asobi.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
