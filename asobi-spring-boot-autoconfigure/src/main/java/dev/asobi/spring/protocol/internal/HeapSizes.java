package dev.asobi.spring.protocol.internal;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that decoded values take, on a JVM with compressed pointers. The limits in bytes count these. */
final class HeapSizes {

    /** A small object with its array: a string, a list, or a map's entry. */
    static final int OBJECT = 48;

    private static final int BOXED_NUMBER = 24;

    private static final int REFERENCE = 4;

    private HeapSizes() {}

    static long ofEntity(String id, FieldMap fields) {
        return 2 * OBJECT + of(id) + fields.heapSize();
    }

    /** Entities mostly share their names, so a name counts for its letters alone. */
    static long ofField(String name, @Nullable Object value) {
        return REFERENCE + name.length() + of(value);
    }

    /** Takes any value that {@link PlainValues} yields. */
    static long of(@Nullable Object value) {
        if (value instanceof Number) {
            return BOXED_NUMBER;
        }
        if (value instanceof String text) {
            return OBJECT + text.length();
        }
        long size = 0;
        if (value instanceof List<?> list) {
            size = 2 * OBJECT;
            for (Object element : list) {
                size += REFERENCE + of(element);
            }
        } else if (value instanceof Map<?, ?> map) {
            size = 4 * OBJECT;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                size += OBJECT + ofField((String) entry.getKey(), entry.getValue());
            }
        }
        return size;
    }
}
