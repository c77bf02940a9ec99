package dev.asobi.spring.protocol.internal;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An entity's fields: a small immutable map on two arrays, whose names are shared with the version it came from. */
public final class FieldMap extends AbstractMap<String, @Nullable Object> {

    static final FieldMap EMPTY = new FieldMap(new String[0], new Object[0], 0);

    private final String[] names;

    private final @Nullable Object[] values;

    /** An int fits in the padding of the object, so it costs nothing. */
    private final int heapSize;

    private FieldMap(String[] names, @Nullable Object[] values, long heapSize) {
        this.names = names;
        this.values = values;
        this.heapSize = (int) Math.min(heapSize, Integer.MAX_VALUE);
    }

    int heapSize() {
        return this.heapSize;
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
        int index = indexOf(this.names, this.names.length, name);
        return (index < 0) ? null : this.values[index];
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return indexOf(this.names, this.names.length, name) >= 0;
    }

    @Override
    public int size() {
        return this.names.length;
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {

            @Override
            public Iterator<Entry<String, @Nullable Object>> iterator() {
                return IntStream.range(0, size()).mapToObj(FieldMap.this::entry).iterator();
            }

            @Override
            public int size() {
                return FieldMap.this.names.length;
            }
        };
    }

    private Entry<String, @Nullable Object> entry(int index) {
        return new SimpleImmutableEntry<>(this.names[index], this.values[index]);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof FieldMap map)) {
            return super.equals(other);
        }
        if (size() != map.size()) {
            return false;
        }
        for (int index = 0; index < size(); index++) {
            String name = this.names[index];
            int there = name.equals(map.names[index]) ? index : indexOf(map.names, size(), name);
            if (there < 0 || !Objects.equals(this.values[index], map.values[there])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (int index = 0; index < size(); index++) {
            hash += this.names[index].hashCode() ^ Objects.hashCode(this.values[index]);
        }
        return hash;
    }

    /** Returns these fields with the given ones set. */
    FieldMap merge(FieldMap changes) {
        String[] names = this.names;
        @Nullable Object[] values = this.values.clone();
        long heapSize = this.heapSize + (long) changes.heapSize;
        for (int change = 0; change < changes.names.length; change++) {
            int index = indexOf(names, names.length, changes.names[change]);
            if (index < 0) {
                index = names.length;
                names = Arrays.copyOf(names, index + 1);
                values = Arrays.copyOf(values, index + 1);
                names[index] = changes.names[change];
            } else {
                heapSize -= HeapSizes.ofField(names[index], values[index]);
            }
            values[index] = changes.values[change];
        }
        return new FieldMap(names, values, heapSize);
    }

    private static int indexOf(String[] names, int count, @Nullable Object name) {
        for (int index = 0; index < count; index++) {
            if (names[index].equals(name)) {
                return index;
            }
        }
        return -1;
    }

    /** Collects fields, one entity after another. A repeated name keeps its last value. */
    static final class Builder {

        /** Lookups are linear, so a hostile frame must not be able to make them long. */
        static final int MAX_FIELDS = 4096;

        private String[] names = new String[8];

        private @Nullable Object[] values = new Object[8];

        private String[] previousNames = EMPTY.names;

        private int count;

        Builder put(String name, @Nullable Object value) {
            int index = indexOf(this.names, this.count, name);
            if (index < 0) {
                if (this.count == MAX_FIELDS) {
                    throw new MalformedFrameException("an entity has more than " + MAX_FIELDS + " fields");
                }
                if (this.count == this.names.length) {
                    this.names = Arrays.copyOf(this.names, 2 * this.count);
                    this.values = Arrays.copyOf(this.values, 2 * this.count);
                }
                index = this.count++;
                this.names[index] = name;
            }
            this.values[index] = value;
            return this;
        }

        FieldMap build() {
            if (!Arrays.equals(this.previousNames, 0, this.previousNames.length, this.names, 0, this.count)) {
                this.previousNames = Arrays.copyOf(this.names, this.count);
            }
            long heapSize = 0;
            for (int index = 0; index < this.count; index++) {
                heapSize += HeapSizes.ofField(this.names[index], this.values[index]);
            }
            FieldMap fields = (this.count == 0)
                    ? EMPTY
                    : new FieldMap(this.previousNames, Arrays.copyOf(this.values, this.count), heapSize);
            this.count = 0;
            return fields;
        }
    }
}
