/** Virtual time: a clock that jumps from task to task, and threads that take turns. It knows nothing of Asobi. */
@NullMarked
package dev.asobi.spring.test.internal.time;

import org.jspecify.annotations.NullMarked;
