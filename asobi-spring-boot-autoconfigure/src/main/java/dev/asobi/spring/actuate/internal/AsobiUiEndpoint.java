package dev.asobi.spring.actuate.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.MimeType;
import org.springframework.util.StringUtils;
import org.springframework.web.util.HtmlUtils;

/** Serves the inspector's page, which holds no data: it gets all that it shows from the {@code asobi} endpoint. */
@WebEndpoint(id = "asobiui", defaultAccess = Access.READ_ONLY)
@ImportRuntimeHints(AsobiUiEndpoint.Hints.class)
public class AsobiUiEndpoint {

    private static final String FILES = "dev/asobi/spring/actuate/inspector/";

    private static final EndpointId DATA = EndpointId.of("asobi");

    private final Supplier<PathMappedEndpoints> paths;

    /** Takes a supplier, since the paths are known only once every endpoint exists. */
    public AsobiUiEndpoint(Supplier<PathMappedEndpoints> paths) {
        this.paths = paths;
    }

    /** Its links are relative, so that they hold behind any context path or proxy. */
    @ReadOperation(produces = "text/html;charset=UTF-8")
    public byte[] page() throws IOException {
        String own = Objects.requireNonNull(this.paths.get().getRootPath(EndpointId.of("asobiui")));
        String data = this.paths.get().getRootPath(DATA);
        String base = "../".repeat(StringUtils.countOccurrencesOf(own, "/"));
        return resource("index.html")
                .getContentAsString(StandardCharsets.UTF_8)
                .replace("{{files}}", HtmlUtils.htmlEscape(base + own))
                .replace("{{endpoint}}", (data != null) ? HtmlUtils.htmlEscape(base + data) : "")
                .getBytes(StandardCharsets.UTF_8);
    }

    @ReadOperation
    public WebEndpointResponse<Resource> file(@Selector String name) {
        Resource file = name.matches("[a-z]+\\.(js|css)") ? resource(name) : null;
        MimeType type = new MimeType("text", name.endsWith(".js") ? "javascript" : "css", StandardCharsets.UTF_8);
        return (file != null && file.exists())
                ? new WebEndpointResponse<>(file, type)
                : new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
    }

    /** WebFlux calls on threads that the whole JVM shares, whose class loader may be that of a stopped application. */
    private static Resource resource(String name) {
        return new ClassPathResource(FILES + name, AsobiUiEndpoint.class.getClassLoader());
    }

    static class Hints implements RuntimeHintsRegistrar {

        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.resources().registerPattern(FILES + "*");
        }
    }
}
