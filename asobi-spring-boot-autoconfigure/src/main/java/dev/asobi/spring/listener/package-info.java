/** The annotations that make methods hear a client, and classes play a bot. */
@NullMarked
package dev.asobi.spring.listener;

import org.jspecify.annotations.NullMarked;
