/** What travels on the wire: frames, the records of their payloads, game data, and errors. The records mirror the server, which adds fields over time, so their constructors are outside the compatibility promise; their accessors are inside it. */
@NullMarked
package dev.asobi.spring.protocol;

import org.jspecify.annotations.NullMarked;
