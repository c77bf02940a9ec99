package dev.asobi.spring.test.internal.lua;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits source into tokens by Luerl's rules, which differ from Lua's for comments, line ends and numerals. */
final class Lexer {

    static final String NAME = "<name>";

    static final String LITERAL = "<literal>";

    static final String END = "<end>";

    private static final Set<String> KEYWORDS = Set.of(("and break do else elseif end false for function goto if in"
                    + " local nil not or repeat return then true until while")
            .split(" "));

    private static final Pattern SKIPPED = Pattern.compile("[\\t-\\r \\xa0]+|--(?!\\[\\[|\\[?\\z)[^\\n]*");

    private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");

    private static final Pattern HEXADECIMAL =
            Pattern.compile("0[xX](\\p{XDigit}*)(\\.\\p{XDigit}*)?(?:[pP]([-+]?\\d+))?(\\w*)");

    private static final Pattern DECIMAL = Pattern.compile("(?=\\.?\\d)(\\d*)(\\.\\d*)?(?:[eE]([-+]?\\d+))?(\\w*)");

    private static final Pattern LONG_BRACKET = Pattern.compile("\\[(={0,3})\\[\\n?|--\\[()\\[");

    private static final Pattern SYMBOL = Pattern.compile("\\.{1,3}|//|>>|<<|::|[=~<>]=|[-+*/%^&|~#<>=(){}\\[\\];:,]");

    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(?:(\\d{1,3})|x(\\p{XDigit}{2})|u\\{(\\p{XDigit}{0,7})}|z *|([abfnrtv\\\\\"'\\n\\r]))");

    private final List<Token> tokens = new ArrayList<>();

    private final String file;

    private final String source;

    private final Matcher matcher;

    private int offset;

    private int line = 1;

    private int index;

    /** @throws LuaError for text that is no token */
    Lexer(String file, String source) {
        this.file = file;
        this.source = source;
        this.matcher = SKIPPED.matcher(source);
        while (this.offset < source.length()) {
            int start = this.offset;
            scan();
            for (int i = start; i < this.offset; i++) {
                this.line += (source.charAt(i) == '\n') ? 1 : 0;
            }
        }
        add(END, END);
    }

    Token peek(int ahead) {
        return this.tokens.get(Math.min(this.index + ahead, this.tokens.size() - 1));
    }

    boolean at(String kind) {
        return peek(0).kind().equals(kind);
    }

    boolean accept(String kind) {
        boolean found = at(kind);
        this.index += found ? 1 : 0;
        return found;
    }

    Token next() {
        return expect(peek(0).kind());
    }

    Token expect(String kind) {
        Token token = peek(0);
        if (!accept(kind)) {
            throw unexpected();
        }
        return token;
    }

    String name() {
        return (String) expect(NAME).value();
    }

    LuaError.Position position() {
        return new LuaError.Position(this.file, peek(0).line());
    }

    /** Identifies the current token among those of all files. */
    long tokenId() {
        return ((long) this.file.hashCode() << 32) + this.index;
    }

    LuaError unexpected() {
        String place = at(END)
                ? "at the end of the file"
                : "near '" + Lua.textOf(peek(0).value().toString()) + "'";
        String hint = Pattern.compile("--\\[=+\\[").matcher(this.source).find()
                ? LuaError.differs("--[=[ starts a comment of one line only", "write --[[ and ]]")
                : "";
        return new LuaError("syntax error " + place + hint).at(position());
    }

    private void scan() {
        char first = this.source.charAt(this.offset);
        if (read(SKIPPED)) {
            return;
        }
        if (read(WORD)) {
            String word = this.matcher.group().intern();
            add(KEYWORDS.contains(word) ? word : NAME, word);
        } else if (read(HEXADECIMAL)) {
            add(LITERAL, numeral(16));
        } else if (read(DECIMAL)) {
            add(LITERAL, numeral(10));
        } else if (first == '"' || first == '\'') {
            add(LITERAL, quoted(first).intern());
        } else if (read(LONG_BRACKET)) {
            String text = bracketed((first == '[') ? this.matcher.group(1) : "");
            if (first == '[') {
                add(LITERAL, text);
            }
        } else if (read(SYMBOL)) {
            add(this.matcher.group(), this.matcher.group());
        } else {
            throw error(
                    this.source.startsWith("\357\273\277")
                            ? "the file starts with a byte order mark, which Asobi cannot read: save it without one"
                            : "the character with the code " + (int) first + " cannot stand here");
        }
    }

    /** Luerl adds the fraction and then multiplies by the exponent, rounding each time: 1.14 is 1.1400000000000001. */
    private Number numeral(int radix) {
        String digits = this.matcher.group(1);
        String fraction = this.matcher.group(2);
        String exponent = this.matcher.group(3);
        if (!this.matcher.group(4).isEmpty() || (digits.isEmpty() && (fraction == null || fraction.length() == 1))) {
            throw error("malformed number " + this.matcher.group());
        }
        Number whole = Numbers.narrow(new BigInteger("0" + digits, radix));
        if (fraction == null && exponent == null) {
            return whole;
        }
        double value = whole.doubleValue();
        if (fraction != null) {
            value += Double.parseDouble((radix == 10) ? "0" + fraction : "0x0" + fraction + "p0");
        }
        if (exponent != null) {
            value *= Double.parseDouble(((radix == 10) ? "1e" : "0x1p") + exponent);
        }
        if (!Double.isFinite(value)) {
            throw error(this.matcher.group() + " is too large"
                    + LuaError.differs("no number is infinite", "write math.huge"));
        }
        return value;
    }

    private String quoted(char quote) {
        StringBuilder text = new StringBuilder();
        this.offset++;
        while (this.offset < this.source.length()) {
            char c = this.source.charAt(this.offset);
            if (c == '\\') {
                text.append(escape());
                continue;
            }
            if (c == '\n') {
                throw error("a string is never closed on its line"
                        + LuaError.differs("neither \\z nor \\ before CR LF continues a string", "join two with .."));
            }
            this.offset++;
            if (c == quote) {
                return text.toString();
            }
            text.append(c);
        }
        throw error("a string or comment is never closed");
    }

    private String escape() {
        if (!read(ESCAPE)) {
            throw error("invalid escape sequence");
        }
        if (this.matcher.group(4) != null) {
            int known = "abfnrtv\r".indexOf(this.matcher.group(4));
            return (known >= 0) ? "\007\b\f\n\r\t\013\n".substring(known, known + 1) : this.matcher.group(4);
        }
        if (this.matcher.group(3) != null) {
            return Utf8Library.encode(Long.parseLong("0" + this.matcher.group(3), 16));
        }
        if (this.matcher.group(2) != null) {
            return Character.toString(Integer.parseInt(this.matcher.group(2), 16));
        }
        if (this.matcher.group(1) != null && Integer.parseInt(this.matcher.group(1)) > 255) {
            throw error("an escape is above \\255");
        }
        return (this.matcher.group(1) != null) ? Character.toString(Integer.parseInt(this.matcher.group(1))) : "";
    }

    /** Line ends stay as they are in the file. A bracket that does not close the text hides the character after it. */
    private String bracketed(String level) {
        int start = this.offset;
        int at = this.source.indexOf(']', start);
        while (at >= 0 && !this.source.startsWith(level + "]", at + 1)) {
            int next = at + 1;
            while (next <= at + level.length() && this.source.startsWith("=", next)) {
                next++;
            }
            at = this.source.indexOf(']', next + 1);
        }
        if (at < 0) {
            throw error("a string or comment is never closed");
        }
        this.offset = at + level.length() + 2;
        return this.source.substring(start, at);
    }

    private boolean read(Pattern pattern) {
        boolean found = this.matcher
                .usePattern(pattern)
                .region(this.offset, this.source.length())
                .lookingAt();
        this.offset = found ? this.matcher.end() : this.offset;
        return found;
    }

    private void add(String kind, Object value) {
        this.tokens.add(new Token(kind, value, this.line));
    }

    private LuaError error(String message) {
        return new LuaError("syntax error: " + message).at(new LuaError.Position(this.file, this.line));
    }

    /** The kind of a keyword or symbol is its own text. */
    record Token(String kind, Object value, int line) {}
}
