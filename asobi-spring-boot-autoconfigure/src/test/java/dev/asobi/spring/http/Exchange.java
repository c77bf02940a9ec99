package dev.asobi.spring.http;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One line of a recording of a real server. */
record Exchange(String file, int line, JsonNode recorded) {

    static final JsonMapper JSON = JsonMapper.shared();

    private static final Pattern RUN = Pattern.compile("<x\\*(\\d+)>");

    static List<Exchange> all() throws IOException {
        List<Exchange> all = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("../fixtures/recordings/http"))) {
            for (Path file : files.filter((path) -> path.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList()) {
                int line = 0;
                for (String text : Files.readAllLines(file)) {
                    String expanded = RUN.matcher(text).replaceAll((run) -> "x".repeat(Integer.parseInt(run.group(1))));
                    all.add(new Exchange(
                            file.getFileName().toString().replace(".jsonl", ""), ++line, JSON.readTree(expanded)));
                }
            }
        }
        return all;
    }

    String method() {
        return this.recorded.at("/request/method").asString();
    }

    String path() {
        return target()[0];
    }

    /** The method and the path below the API's prefix. */
    String route() {
        return method() + " " + path().replaceFirst("^/api/v1", "");
    }

    /** A segment below the API's prefix, from 0, as a user would name it. */
    String segment(int index) {
        return URLDecoder.decode(path().split("/", -1)[index + 3].replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    Map<String, String> query() {
        Map<String, String> query = new LinkedHashMap<>();
        if (target().length > 1) {
            for (String pair : target()[1].split("&", -1)) {
                String[] parts = pair.split("=", 2);
                query.put(parts[0], URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
            }
        }
        return query;
    }

    @Nullable
    String query(String name) {
        return query().get(name);
    }

    @Nullable
    Integer number(String name) {
        String value = query(name);
        return (value != null) ? Integer.valueOf(value) : null;
    }

    @Nullable
    Boolean flag(String name) {
        String value = query(name);
        return (value != null) ? Boolean.valueOf(value) : null;
    }

    JsonNode body() {
        return this.recorded.at("/request/body");
    }

    String text(String field) {
        return body().required(field).stringValue();
    }

    int integer(String field) {
        return body().required(field).intValue();
    }

    /** A field of the body as the maps, lists and numbers that a user would pass. */
    Object value(String field) {
        return JSON.treeToValue(body().required(field), Object.class);
    }

    int status() {
        return this.recorded.at("/response/status").intValue();
    }

    JsonNode reply() {
        return this.recorded.at("/response/body");
    }

    private String[] target() {
        return this.recorded.at("/request/path").asString().split("\\?", 2);
    }

    @Override
    public String toString() {
        return this.file + ":" + this.line + " " + this.recorded.path("note").asString();
    }
}
