/** Keeps and prints the frames of one client, and writes them as a tape. */
@NullMarked
package dev.asobi.spring.recorder.internal;

import org.jspecify.annotations.NullMarked;
