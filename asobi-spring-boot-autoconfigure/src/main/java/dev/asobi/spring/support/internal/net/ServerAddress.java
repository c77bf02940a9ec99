package dev.asobi.spring.support.internal.net;

import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/**
 * Where a server is.
 *
 * @param http the base of its HTTP routes, with no trailing slash
 * @param socket its WebSocket endpoint
 */
public record ServerAddress(URI http, URI socket) {

    private static final Pattern URL =
            Pattern.compile("(?:http|ws)(s?)://([^/]+)(/.*?)??(?:/ws)?/*", Pattern.CASE_INSENSITIVE);

    /** Reads a URL as people type it. Messages never repeat one that could hold a password or token. */
    public static ServerAddress parse(String typed) {
        String url = typed.strip();
        Assert.isTrue(!url.contains("@"), "The URL must not hold a user name or password: use asobi.auth");
        Assert.isTrue(!url.contains("?") && !url.contains("#"), "The URL must not have a query or a fragment");
        Assert.isTrue(!url.isEmpty(), "The URL is empty: write it like http://localhost:8084");
        Assert.isTrue(
                url.contains("://"),
                () -> "The URL '%s' has no scheme: write http://%s or https://%s".formatted(url, url, url));
        Matcher parts = URL.matcher(url);
        Assert.isTrue(
                parts.matches(),
                () -> "The URL '%s' must be http://, https://, ws:// or wss:// followed by a host".formatted(url));
        String rest = (parts.group(1) + "://" + parts.group(2)).toLowerCase(Locale.ROOT)
                + StringUtils.trimTrailingCharacter(Objects.toString(parts.group(3), ""), '/');
        URI http = URI.create("http" + rest);
        Assert.isTrue(
                http.getHost() != null && http.getPort() <= 0xFFFF,
                () -> "The URL '%s' has no valid host and port (a host name cannot hold an underscore)".formatted(url));
        return new ServerAddress(http, URI.create("ws" + rest + "/ws"));
    }

    @Override
    public String toString() {
        return this.http.toString();
    }
}
