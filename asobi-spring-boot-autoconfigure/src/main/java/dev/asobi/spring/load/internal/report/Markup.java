package dev.asobi.spring.load.internal.report;

import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.web.util.HtmlUtils;

/** HTML or XML that is being written. Only a pattern can hold tags, since the text that fills it is escaped. */
final class Markup {

    private final StringBuilder text = new StringBuilder();

    @SuppressWarnings("AnnotateFormatMethod")
    Markup add(String pattern, Object... values) {
        Stream<Object> safe = Stream.of(values).map((value) -> (value instanceof String plain) ? escape(plain) : value);
        this.text.append(String.format(Locale.ROOT, pattern, safe.toArray()));
        return this;
    }

    private static String escape(String text) {
        return HtmlUtils.htmlEscape(text.replaceAll("\\p{Cntrl}", " "), "UTF-8");
    }

    @Override
    public String toString() {
        return this.text.toString();
    }
}
