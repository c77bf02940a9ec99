/** Chat history and direct messages. */
@NullMarked
package dev.asobi.spring.http.chat;

import org.jspecify.annotations.NullMarked;
