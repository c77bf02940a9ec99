package dev.asobi.spring.ops;

import dev.asobi.spring.protocol.AsobiException;
import java.util.stream.Stream;

/**
 * One of the operator's lists, not yet fetched. Immutable: each refinement returns a new list.
 *
 * <p>The server ignores a filter that it does not know, or whose value is empty or over 64 bytes, and returns
 * everything. Those are an {@link IllegalArgumentException} here.
 *
 * <p>These rules apply to every list:
 *
 * <ul>
 *   <li>{@code where} and {@code sortBy} take the server's names for fields, in snake_case.
 *   <li>A stream gives no row twice. The server pages by offset, so collect a stream before you erase what it returns.
 *   <li>The server skips at most 100,000 rows. A page beyond that fails with {@code ops.page_out_of_reach}.
 * </ul>
 *
 * @param <T> the type of a row
 */
public interface OpsList<T> {

    /** Keeps the rows whose name or text holds this, in any case. */
    OpsList<T> search(String text);

    /** Keeps the rows whose field, by the server's name, has this value. */
    OpsList<T> where(String field, String value);

    /** Keeps the rows whose flag, by the server's name, has this value. */
    OpsList<T> where(String field, boolean value);

    /** Sorts by a field, lowest first. The server refuses one that it cannot sort by with {@code ops.unknown_sort_field}. */
    OpsList<T> sortBy(String field);

    /** Sorts by a field, highest first. */
    OpsList<T> sortByDescending(String field);

    /** Fetches the first page, of 50 rows. */
    OpsPage<T> page();

    /**
     * Fetches a page.
     *
     * @param number the page's number, from 1
     * @param size its size; the server lowers one over 200 to that
     * @return the page, which is empty past the end
     * @throws AsobiException with the code {@code ops.page_out_of_reach} past the 100,000 rows that the server skips
     */
    OpsPage<T> page(int number, int size);

    /**
     * Returns every row, fetching 200 at a time as the stream is consumed. No row comes twice. Pages are by
     * offset, so a row is missed if it moves up meanwhile: collect the stream before erasing from it.
     */
    Stream<T> stream();
}
