/** The server's loop and timers, in real or virtual time. Virtual time is a clock that jumps from task to task, and
 * threads that run one at a time. It knows nothing of Asobi. */
@NullMarked
package dev.asobi.spring.test.internal.time;

import org.jspecify.annotations.NullMarked;
