package dev.asobi.spring.ops;

import java.util.List;

/**
 * A page of an operator's list.
 *
 * @param <T> the type of a row
 * @param content the rows
 * @param number the page's number, from 1
 * @param size how many rows a full page has
 * @param total how many rows the whole list has
 */
public record OpsPage<T>(List<T> content, int number, int size, long total) {

    public OpsPage {
        content = List.copyOf(content);
    }

    /** {@return whether rows follow this page} */
    public boolean hasNext() {
        return (long) this.number * this.size < this.total;
    }
}
