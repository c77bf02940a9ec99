package dev.asobi.sample.merchant;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Splits a text into messages that the server takes, between words where it can. */
final class MessageSplitter {

    private static final int MAX_BYTES = 2000;

    private MessageSplitter() {}

    static List<String> split(String text) {
        List<String> parts = new ArrayList<>();
        String rest = text.strip();
        while (!rest.isEmpty()) {
            CharBuffer chars = CharBuffer.wrap(rest);
            StandardCharsets.UTF_8
                    .newEncoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .encode(chars, ByteBuffer.allocate(MAX_BYTES), true);
            int space = chars.hasRemaining() ? rest.lastIndexOf(' ', chars.position()) : -1;
            int end = (space > 0) ? space : chars.position();
            parts.add(rest.substring(0, end));
            rest = rest.substring(end).strip();
        }
        return parts;
    }
}
