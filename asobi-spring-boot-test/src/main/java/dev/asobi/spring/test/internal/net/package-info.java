/** Connections, sockets and sessions, over TCP or in memory, with the frames, errors and rate limits that all parts of the
 * server share. Nothing here knows of accounts, worlds or matches. */
@NullMarked
package dev.asobi.spring.test.internal.net;

import org.jspecify.annotations.NullMarked;
