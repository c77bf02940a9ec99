package dev.asobi.spring.ops.internal;

import dev.asobi.spring.http.internal.JsonReply;
import dev.asobi.spring.ops.OpsList;
import dev.asobi.spring.ops.OpsPage;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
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
        return StreamSupport.stream(new Rows(), false);
    }

    private OpsPage<T> fetch(int number) {
        JsonReply reply = this.request.query(this.query).send(HttpMethod.GET, null);
        OpsWindow window = this.request.bodies().read(reply, "/page", OpsWindow.class);
        List<T> rows = this.request
                .bodies()
                .read(
                        reply,
                        "/data",
                        ResolvableType.forClassWithGenerics(List.class, this.type)
                                .getType());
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

    private final class Rows extends Spliterators.AbstractSpliterator<T> {

        /** New rows push old ones onto later pages. The server skips at most 100,000, which limits this set. */
        private final Set<String> seen = new HashSet<>();

        private Iterator<T> fetched = Collections.emptyIterator();

        private int number;

        private boolean more = true;

        Rows() {
            super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
        }

        @Override
        public boolean tryAdvance(Consumer<? super T> action) {
            while (!this.fetched.hasNext() && this.more) {
                OpsPage<T> page = page(this.number + 1, MAX_PAGE_SIZE);
                this.number++;
                this.more = page.hasNext() && !page.content().isEmpty();
                this.fetched = page.content().stream()
                        .filter((row) -> this.seen.add(key().apply(row)))
                        .toList()
                        .iterator();
            }
            if (!this.fetched.hasNext()) {
                return false;
            }
            action.accept(this.fetched.next());
            return true;
        }
    }
}
