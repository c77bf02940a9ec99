package dev.asobi.spring.test.internal.lua;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * A natural merge sort that compares the same pairs as Luerl's, in the same order. So ties, and a comparator that
 * contradicts itself, give the same result as on Asobi.
 */
final class MergeSort {

    private MergeSort() {}

    static List<Object> sort(List<Object> items, BiPredicate<Object, Object> inOrder) {
        if (items.size() < 2) {
            return items;
        }
        boolean ascending = inOrder.test(items.get(0), items.get(1));
        List<List<Object>> runs = findRuns(items, ascending ? inOrder : inOrder.negate());
        // Each pass takes the runs, and their items, from the end at which the pass before it finished.
        boolean largestFirst = ascending;
        boolean latestFirst = true;
        while (runs.size() > 1) {
            Collections.reverse(runs);
            runs.forEach(Collections::reverse);
            List<List<Object>> merged = new ArrayList<>();
            for (int i = 0; i < runs.size(); i += 2) {
                List<Object> one = runs.get(i);
                List<Object> other = (i + 1 < runs.size()) ? runs.get(i + 1) : List.of();
                merged.add(merge(latestFirst ? other : one, latestFirst ? one : other, inOrder, largestFirst));
            }
            runs = merged;
            largestFirst = !largestFirst;
            latestFirst = !latestFirst;
        }
        if (!largestFirst) {
            Collections.reverse(runs.get(0));
        }
        return runs.get(0);
    }

    /** A run takes an item that fits in one of its last two places, and ends at the second item that does not. */
    private static List<List<Object>> findRuns(List<Object> items, BiPredicate<Object, Object> precedes) {
        List<List<Object>> runs = new ArrayList<>();
        List<Object> run = new ArrayList<>(items.subList(0, 2));
        runs.add(run);
        Object skipped = null;
        for (Object item : items.subList(2, items.size())) {
            if (precedes.test(run.get(run.size() - 1), item)) {
                run.add(item);
            } else if (precedes.test(run.get(run.size() - 2), item)) {
                run.add(run.size() - 1, item);
            } else if (skipped != null) {
                run = new ArrayList<>(precedes.test(skipped, item) ? List.of(skipped, item) : List.of(item, skipped));
                runs.add(run);
                skipped = null;
            } else if (run.size() == 2) {
                run.add(0, item);
            } else {
                skipped = item;
            }
        }
        if (skipped != null) {
            runs.add(new ArrayList<>(List.of(skipped)));
        }
        return runs;
    }

    private static List<Object> merge(
            List<Object> earlier, List<Object> later, BiPredicate<Object, Object> inOrder, boolean largestFirst) {
        List<Object> merged = new ArrayList<>(earlier.size() + later.size());
        int i = 0;
        int j = 0;
        while (i < earlier.size() && j < later.size()) {
            merged.add(
                    (inOrder.test(earlier.get(i), later.get(j)) != largestFirst) ? earlier.get(i++) : later.get(j++));
        }
        merged.addAll(earlier.subList(i, earlier.size()));
        merged.addAll(later.subList(j, later.size()));
        return merged;
    }
}
