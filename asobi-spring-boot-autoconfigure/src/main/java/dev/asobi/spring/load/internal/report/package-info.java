/** Writes a load run's reports. Not public API. */
@NullMarked
package dev.asobi.spring.load.internal.report;

import org.jspecify.annotations.NullMarked;
