/**
 * The HTTP routes that a player may call, with a sub-package for each area.
 *
 * <p>When a refusal does not have the form of Asobi's own errors, the exception gives its status and the first 200
 * characters of its body:
 *
 * <pre>
 * GET /api/v1/ops/stats was refused with 403 forbidden, not in Asobi's form, so perhaps by a gateway or proxy: &lt;h1&gt;Blocked&lt;/h1&gt;
 * </pre>
 *
 * <p>The client does not conclude from such a refusal that a token or the ops secret is wrong.
 *
 * <p>A gateway's page may repeat what it was sent. Any header value, token or password of four characters or more that
 * appears in it exactly as sent is replaced with {@code ***}. Actuator hides header values and the proxy's password
 * too.
 *
 * <p>An argument that can never be sent, such as an empty key or one of more than 255 bytes once escaped, causes an
 * {@code IllegalArgumentException}. Every other failure is an {@code AsobiException}:
 *
 * <ul>
 *   <li>The server refused the call. The code is the server's, such as {@code player.not_found}, with the HTTP status.
 *   <li>The refusal had no code, as with an empty body, a crash or a gateway's page. The code is
 *       {@code unauthenticated} (401), {@code forbidden} (403), {@code payload_too_large} (413), {@code rate_limited}
 *       (429), {@code internal} (500), or else one like {@code http_502}, with the HTTP status.
 *   <li>A value could not be written as JSON. The code is {@code invalid_payload}.
 *   <li>A reply did not fit its type. The code is {@code payload_mismatch}.
 *   <li>No answer came within {@code asobi.request-timeout}. The code is {@code timeout}, in an
 *       {@code AsobiTimeoutException}.
 *   <li>The connection could not be made or was lost, or the reply was larger than {@code asobi.max-reply-size}. The
 *       code is {@code connection_lost}, in an {@code AsobiConnectionException}.
 * </ul>
 *
 * <p>The last two exceptions have {@code mayHaveRun()}. When that is false, the call is safe to repeat.
 *
 * <p>The message of a refusal gives the server's reason, and {@code details()} has the rest. JSON has no NaN or
 * infinity, so a body or parameter that holds one fails with {@code invalid_payload} and the field's name, and nothing
 * is sent.
 *
 * <p>The default {@code asobi.max-reply-size} is enough for the largest default page of {@code storage().list}, which
 * is 50 values of 256 KiB. A page of 200 such values needs {@code 64MB}. Reading a reply takes about three times its
 * size in heap. Objects take far more, so binding fails with {@code payload_mismatch} past one JSON token for every
 * 160 bytes of heap.
 *
 * <p>The client repeats a call only when it is certain that the server did not run it:
 *
 * <ul>
 *   <li>When the server refuses the token with 401, the client gets a new token, and tries once more.
 *   <li>When the server refuses with 429, or answers {@code not_ready} while starting, the client keeps trying for up
 *       to {@code asobi.request-timeout}. A 429 from an extension itself is thrown to you.
 * </ul>
 *
 * <p>Calls use the JDK's HTTP client, whatever HTTP library your application has. They use HTTP/1.1 with a known body
 * length, because the server refuses streamed bodies and the JDK rejects the server's HTTP/2 replies. Redirects are
 * not followed.
 *
 * <p>All the clients of one server share one rate limit, {@code asobi.limits.requests}. A call may wait for up to
 * {@code asobi.request-timeout} for its turn under that limit, and as long again for the reply.
 *
 * <p>{@code asobi.ssl.bundle} applies to these calls, as do any proxy and headers. Each call is observed as Spring's
 * {@code http.client.requests}, with a {@code uri} tag such as {@code /api/v1/players/{playerId}}.
 */
@NullMarked
package dev.asobi.spring.http;

import org.jspecify.annotations.NullMarked;
