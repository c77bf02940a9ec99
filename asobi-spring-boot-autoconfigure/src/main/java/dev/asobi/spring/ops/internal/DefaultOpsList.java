package dev.asobi.spring.ops.internal;

import dev.asobi.spring.http.internal.Bodies;
import dev.asobi.spring.http.internal.JsonReply;
import dev.asobi.spring.ops.OpsList;
import dev.asobi.spring.ops.OpsPage;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.http.HttpMethod;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/**
 * An operator list with its query so far. The server ignores a filter that it does not know or cannot read, and
 * then lists everything, so filters are checked here.
 *
 * @param key what identifies a row
 * @param filters the filters that the server knows for this list
 */
record DefaultOpsList<T>(
        OpsRequest request, Class<T> type, Function<T, String> key, List<String> filters, Map<String, String> query)
        implements OpsList<T> {

    static final String SEARCH = "q";

    private static final Set<String> BOOLEAN_FILTERS = Set.of("guest", "active", "read");

    private static final int MAX_FILTER_BYTES = 64;

    private static final int MAX_PAGE_SIZE = 200;

    @Override
    public OpsList<T> search(String text) {
        Assert.isTrue(this.filters.contains(SEARCH), "This list cannot be searched");
        return filter(SEARCH, text);
    }

    @Override
    public OpsList<T> where(String field, String value) {
        List<String> fields =
                this.filters.stream().filter((name) -> !name.equals(SEARCH)).toList();
        Assert.isTrue(
                fields.contains(field),
                () -> "This list has no filter '%s': it has %s".formatted(LogText.of(field), fields));
        Assert.isTrue(
                !BOOLEAN_FILTERS.contains(field) || "true".equals(value) || "false".equals(value),
                () -> "The filter '" + field + "' must be true or false");
        return filter(field, value);
    }

    @Override
    public OpsList<T> where(String field, boolean value) {
        return where(field, String.valueOf(value));
    }

    private OpsList<T> filter(String field, String value) {
        Assert.isTrue(
                StringUtils.hasLength(value) && value.getBytes(StandardCharsets.UTF_8).length <= MAX_FILTER_BYTES,
                () -> "%s must have 1 to %d bytes, or the server would ignore it and list everything"
                        .formatted(
                                field.equals(SEARCH) ? "The search text" : "The filter '" + field + "'",
                                MAX_FILTER_BYTES));
        return with(field, value);
    }

    @Override
    public OpsList<T> sortBy(String field) {
        return sorted(field, "asc");
    }

    @Override
    public OpsList<T> sortByDescending(String field) {
        return sorted(field, "desc");
    }

    private OpsList<T> sorted(String field, String order) {
        Assert.hasLength(field, "'field' must not be empty");
        return with("sort", field).with("order", order);
    }

    @Override
    public OpsPage<T> page() {
        return fetch(1);
    }

    @Override
    public OpsPage<T> page(int number, int size) {
        Assert.isTrue(number >= 1, "Pages are numbered from 1");
        Assert.isTrue(size >= 1, "'size' must be at least 1");
        DefaultOpsList<T> sized = with("limit", String.valueOf(size));
        return ((number > 1) ? sized.with("page", String.valueOf(number)) : sized).fetch(number);
    }

    @Override
    public Stream<T> stream() {
        // New rows push old ones onto later pages. The server skips at most 100,000, which limits this set.
        Set<String> seen = ConcurrentHashMap.newKeySet();
        // It starts from a page 0, so that nothing is fetched until the stream is consumed.
        OpsPage<T> start = new OpsPage<>(List.of(), 0, MAX_PAGE_SIZE, Long.MAX_VALUE);
        return Stream.iterate(
                        start, (page) -> page.number() == 0 || !page.content().isEmpty(), this::pageAfter)
                .flatMap((page) -> page.content().stream())
                .filter((row) -> seen.add(this.key.apply(row)));
    }

    private OpsPage<T> pageAfter(OpsPage<T> page) {
        int number = page.number() + 1;
        return page.hasNext()
                ? page(number, MAX_PAGE_SIZE)
                : new OpsPage<>(List.of(), number, page.size(), page.total());
    }

    private OpsPage<T> fetch(int number) {
        JsonReply reply = this.request.query(this.query).send(HttpMethod.GET, null);
        Bodies bodies = this.request.bodies();
        OpsWindow window = bodies.read(reply, "/page", OpsWindow.class);
        Type listType =
                ResolvableType.forClassWithGenerics(List.class, this.type).getType();
        List<T> rows = bodies.read(reply, "/data", listType);
        long wanted = (number - 1L) * window.limit();
        if (window.offset() == wanted) {
            return new OpsPage<>(rows, number, window.limit(), window.total());
        }
        // The server answers a page that is too deep with the deepest that it serves.
        if (wanted >= window.total()) {
            return new OpsPage<>(List.of(), number, window.limit(), window.total());
        }
        throw new AsobiException(
                "ops.page_out_of_reach",
                "The server skips at most %d of this list's %d rows: narrow it with a filter, or sort it the other way"
                        .formatted(window.offset(), window.total()));
    }

    private DefaultOpsList<T> with(String name, String value) {
        Map<String, String> query = new LinkedHashMap<>(this.query);
        query.put(name, value);
        return new DefaultOpsList<>(this.request, this.type, this.key, this.filters, query);
    }
}
