package dev.asobi.spring.test.internal.lua;

import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.classdump.luna.parser.ParseException;
import org.classdump.luna.parser.Parser;
import org.classdump.luna.parser.Token;
import org.classdump.luna.parser.TokenMgrError;
import org.classdump.luna.parser.ast.Chunk;
import org.classdump.luna.parser.ast.FunctionDefExpr;
import org.classdump.luna.parser.ast.StringLiteral;

/** Turns a file into a function, which any number of sandboxes can run. */
public final class LuaSource {

    // Luna puts literals through the platform's charset, so other bytes than ASCII's pass it in this disguise.
    private static final Pattern HIGH_BYTE = Pattern.compile("[\\x80-\\xff]");

    private static final Pattern DISGUISED_BYTE = Pattern.compile("`byte(\\p{XDigit}{2})`");

    private static final Pattern LINE = Pattern.compile("line (\\d+)");

    private LuaSource() {}

    /** @throws LuaError with the position of a syntax error */
    public static LuaFunction compile(String file, byte[] source) {
        String text = HIGH_BYTE
                .matcher(new String(source, StandardCharsets.ISO_8859_1))
                .replaceAll((match) -> "`byte"
                        + HexFormat.of().toHexDigits((byte) match.group().charAt(0)) + "`");
        Parser parser = new Parser(new StringReader(text + "\n"));
        try {
            Chunk chunk = parser.Chunk();
            Statements.Closure main =
                    Statements.function(new Scope(file, null), FunctionDefExpr.Params.emptyVararg(), chunk.block());
            return LuaFunction.of(file, main.over(new Frame.Variable[0]));
        } catch (ParseException ex) {
            if (ex.currentToken == null) {
                throw syntaxError(file, parser, ex);
            }
            Token token = ex.currentToken.next;
            throw new LuaError("syntax error "
                            + (token.image.isEmpty() ? "at the end of the file" : "near '" + token.image + "'"))
                    .at(new LuaError.Position(file, token.beginLine));
        } catch (TokenMgrError | IllegalArgumentException | IllegalStateException ex) {
            throw syntaxError(file, parser, ex);
        }
    }

    static String valueOf(StringLiteral literal) {
        return DISGUISED_BYTE
                .matcher(literal.value().toRawString())
                .replaceAll((match) ->
                        Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(match.group(1)))))
                .intern();
    }

    private static LuaError syntaxError(String file, Parser parser, Throwable cause) {
        String message = String.valueOf(cause.getMessage());
        Matcher line = LINE.matcher(message);
        boolean unfinished = message.contains("<EOF>");
        return new LuaError("syntax error: " + (unfinished ? "a string or comment is never closed" : message))
                .at(new LuaError.Position(
                        file, (!unfinished && line.find()) ? Integer.parseInt(line.group(1)) : parser.token.beginLine));
    }
}
