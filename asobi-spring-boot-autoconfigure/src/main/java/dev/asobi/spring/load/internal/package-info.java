/** Runs, measures, judges and reports a load run. Only the runner, the sampler and the report folder do I/O. */
@NullMarked
package dev.asobi.spring.load.internal;

import org.jspecify.annotations.NullMarked;
