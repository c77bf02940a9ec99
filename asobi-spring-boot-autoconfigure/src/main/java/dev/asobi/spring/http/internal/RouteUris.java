package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.internal.wire.Segments;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.DefaultUriBuilderFactory;
import org.springframework.web.util.UriUtils;

/** Expands named variables as the server reads them: it decodes a query, but not a path. */
final class RouteUris extends DefaultUriBuilderFactory {

    private static final Pattern VARIABLE = Pattern.compile("\\{([^}]+)}");

    private final String root;

    RouteUris(URI root) {
        super(root.toString());
        this.root = root.toString();
    }

    @Override
    public URI expand(String template, Map<String, ? extends @Nullable Object> variables) {
        int query = template.indexOf('?');
        return URI.create(this.root
                + (template.startsWith("/") ? "" : "/")
                + VARIABLE.matcher(template).replaceAll((variable) -> {
                    String value = String.valueOf(variables.get(variable.group(1)));
                    boolean inPath = query < 0 || variable.start() < query;
                    return Matcher.quoteReplacement(
                            inPath
                                    ? Segments.encode(variable.group(1), value)
                                    : UriUtils.encode(value, StandardCharsets.UTF_8));
                }));
    }
}
