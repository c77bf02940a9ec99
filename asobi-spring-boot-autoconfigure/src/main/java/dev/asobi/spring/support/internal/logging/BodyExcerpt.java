package dev.asobi.spring.support.internal.logging;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;

/** The start of a refusal's body, fit for a message. A gateway's page may quote what it was sent, so that is hidden. */
public final class BodyExcerpt {

    private static final int MAX_READ_BYTES = 16 * 1024;

    private static final int MAX_SHOWN_CHARS = 200;

    /** Hiding a shorter value would garble the text, and tell its reader the value. */
    private static final int MIN_SECRET_LENGTH = 4;

    private static final Pattern PLAIN_HEADER = Pattern.compile("accept|content-.*|host", Pattern.CASE_INSENSITIVE);

    private BodyExcerpt() {}

    /** Returns a colon and the excerpt, or nothing for an empty body. */
    public static String of(byte[] body, HttpHeaders sent, Collection<String> otherSecrets) {
        List<String> secrets = new ArrayList<>(otherSecrets);
        sent.forEach((name, values) -> {
            if (!PLAIN_HEADER.matcher(name).matches()) {
                values.forEach((value) -> secrets.add(value.replaceFirst("^(Bearer|Basic) ", "")));
            }
        });
        secrets.sort(Comparator.comparingInt(String::length).reversed());
        String text = new String(body, 0, Math.min(body.length, MAX_READ_BYTES), StandardCharsets.UTF_8);
        for (String secret : secrets) {
            text = (secret.length() >= MIN_SECRET_LENGTH) ? text.replace(secret, "***") : text;
        }
        text = text.strip().replaceAll("\\s+", " ");
        return text.isEmpty()
                ? ""
                : ": "
                        + LogText.of(
                                (text.length() > MAX_SHOWN_CHARS) ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text);
    }
}
