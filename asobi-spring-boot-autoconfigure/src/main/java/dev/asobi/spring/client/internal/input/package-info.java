/** What a client sends that the server does not answer: input with its stamps and acks, and resyncs. Not public API. */
@NullMarked
package dev.asobi.spring.client.internal.input;

import org.jspecify.annotations.NullMarked;
