/**
 * Auto-configuration: the properties, and the wiring of everything else.
 *
 * <p>{@code asobi.proxy} names an HTTP proxy. A socket always asks the proxy for a tunnel with {@code CONNECT}, so the
 * proxy must allow that to the server's port. The {@code username} and {@code password} are optional, and are sent
 * with basic authentication. If you set them with no {@code host}, they go to the JVM's proxy. SOCKS proxies and other
 * authentication schemes are not supported.
 *
 * <p>By default, the JDK does not send a basic password to a proxy for an {@code https://} URL, because the password
 * would reach the proxy unencrypted. That setting belongs to the whole JVM, so the starter does not change it, and
 * fails at start-up instead. To allow the password, start the JVM with
 * {@code -Djdk.http.auth.tunneling.disabledSchemes=}, with no value.
 *
 * <p>A duration with no unit is in milliseconds. Start-up also fails for a value that would not be read as you typed
 * it, such as {@code 12.5} for a whole number, or {@code No} or {@code 007} for text in YAML, also behind a placeholder.
 * Put such text in quotes.
 *
 * <p>Some properties have finer rules:
 *
 * <ul>
 *   <li>{@code asobi.url}: The server's address, as {@code http(s)} or {@code ws(s)}, with or without a path prefix, a
 *       trailing slash or {@code /ws}. An {@code AsobiConnectionDetails} bean, such as a service connection, overrides
 *       it.
 *   <li>{@code asobi.startup}: With {@code background}, the application starts at once and connects when it can. With
 *       {@code await}, start-up fails unless the service's own client and one bot of each fleet connect in time.
 *   <li>{@code asobi.join.ctx}: Up to 8 strings, integers or booleans for the game's {@code join} callback. They go
 *       with {@code world-id} or {@code match}. With {@code queue}, they are sent when the script has refused the
 *       matched player.
 *   <li>{@code asobi.join.resume-wait}: How long a new socket waits for the server to put the player back in its
 *       world, before the client asks whether it has. The client joins only if it has not.
 *   <li>{@code asobi.heartbeat.timeout}: How long a socket may hear nothing before it is replaced. A slow RPC call
 *       silences its socket too.
 *   <li>{@code asobi.reconnect.max-attempts}: The number of failures in a row after which a client gives up. By
 *       default it never does. A refusal by a rate limit is not a failure.
 *   <li>{@code asobi.max-frame-size}: The largest frame to accept from the server. A larger one closes the socket. By
 *       default it is 8 MB, or a twelfth of the heap if that is less.
 *   <li>{@code asobi.max-reply-size}: The largest HTTP reply to accept. A larger one fails its call. By default it is
 *       16 MB, or a sixth of the heap if that is less.
 *   <li>{@code asobi.lanes.max-total-size}: The heap for the waiting events of all clients together. By default it is
 *       a third of the heap, divided among the servers. Half of it is reserved in equal shares, and an event counts
 *       once for each client that holds it.
 *   <li>{@code asobi.load.auto-start}: Whether the run begins when the application is ready, and the application exits
 *       after it. By default it does, except in a test. The same goes for a merge.
 *   <li>{@code asobi.limits.frames}: It counts over 1.1 seconds, to allow for frames that bunch up on the way.
 * </ul>
 */
@NullMarked
package dev.asobi.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
