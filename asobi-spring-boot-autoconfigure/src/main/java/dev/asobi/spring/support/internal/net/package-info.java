/** The server's address, proxies and TLS, for sockets and HTTP alike. Not public API. */
@NullMarked
package dev.asobi.spring.support.internal.net;

import org.jspecify.annotations.NullMarked;
