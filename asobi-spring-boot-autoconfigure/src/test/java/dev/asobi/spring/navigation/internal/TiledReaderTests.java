package dev.asobi.spring.navigation.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.asobi.spring.navigation.NavigationMap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ByteArrayResource;

class TiledReaderTests {

    private static final String CSV = "<data encoding='csv'>\r\n0,3221225473,0,\r\n0,0,7\r\n</data>";

    private static final Rectangle[] WALLS = {new Rectangle(16, 0, 32, 8), new Rectangle(32, 8, 48, 16)};

    @Test
    void readsEachEncodingOfBothFormats() throws IOException {
        assertThat(walls("\uFEFF" + tmx(layer(CSV)))).containsExactly(WALLS);
        assertThat(walls(tmx(layer("<data><tile/><tile gid='1'/><tile/><tile/><tile gid='0'/><tile gid='7'/></data>"))))
                .containsExactly(WALLS);
        String json = "{'type':'tilelayer','name':'Walls','width':3,'height':2,%s}";
        assertThat(walls("\uFEFF" + json(json.formatted("'data':[0,3221225473,0,0,0,7]"))))
                .containsExactly(WALLS);
        for (String compression : List.of("", "zlib", "gzip")) {
            String data = base64(compression, 0, 0xC0000001, 0, 0, 0, 7);
            assertThat(walls(tmx(layer(
                            "<data encoding='base64' compression='%s'>\n %s\n</data>".formatted(compression, data)))))
                    .containsExactly(WALLS);
            assertThat(walls(json(json.formatted(
                            "'encoding':'base64','compression':'%s','data':'%s'".formatted(compression, data)))))
                    .containsExactly(WALLS);
        }
    }

    @Test
    void addsTheOffsetsOfGroupsAndTakesAGroupWhole() {
        String inner = layer(CSV).replace("'Walls'", "'Trees' offsety='-2' visible='0'");
        assertThat(walls(tmx("<group name='Walls' offsetx='-3'><group offsetx='-1'>" + inner + "</group></group>")))
                .containsExactly(new Rectangle(12, 0, 28, 6), new Rectangle(28, 6, 44, 14));
    }

    @Test
    void readsRectanglesToThePixel() {
        Rectangle[] expected = {new Rectangle(3, 1, 9, 4), new Rectangle(27, 5, 30, 15)};
        assertThat(walls(tmx("<objectgroup name='Walls' offsetx='1'><object x='2' y='1' width='5.5' height='3'/>"
                        + "<object x='29' y='5' width='10' height='3' rotation='90'/></objectgroup>")))
                .containsExactly(expected);
        assertThat(walls(json("{'type':'objectgroup','name':'Walls','objects':[{'x':3,'y':1,'width':6,'height':3},"
                        + "{'x':27,'y':15,'width':10,'height':3,'rotation':-90}]}")))
                .containsExactly(expected);
    }

    @Test
    void anInfiniteMapEndsWhereItsChunksDo() {
        String tmx = tmx(layer("<data encoding='csv'><chunk x='-4' y='-1' width='2' height='1'>0,1</chunk></data>")
                        + layer("<data encoding='csv'><chunk x='8' y='2' width='1' height='1'>1</chunk></data>")
                                .replace("Walls", "Ground"))
                .replace("infinite='0'", "infinite='1'");
        String json = json("{'type':'tilelayer','name':'Walls','chunks':[{'x':-4,'y':-1,'width':2,'height':1,"
                        + "'data':[0,1]},{'x':8,'y':2,'width':1,'height':1,'data':[0]}]}")
                .replace("false", "true");
        for (NavigationMap map : List.of(read(tmx), read(json))) {
            assertThat(map.isWalkable(-40, -4)).isFalse();
            assertThat(map.isWalkable(-65, -4)).isFalse();
            assertThat(map.path(-60, -4, 140, 20)).isPresent();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            orthogonal     | isometric                            | it is isometric. In Map Properties
            'csv'          | 'base64' compression='zstd'          | set Tile Layer Format to CSV, zlib or gzip
            'Walls'        | 'walls'                              | no layer 'Walls', only [walls]
            0,0,7          | 0,7                                  | should have 6 tiles, but has 5
            0,0,7          | 0,x,7                                | layer 'Walls' cannot be read: 'x' is not a tile's id
            width='3'      | width='9000000'                      | the limit is 16777216
            tilewidth='16' | tilewidth='wide'                     | not a number
            orientation    | other                                | it is not a map
            </map>         | ""                                   | ParseError
            height='1'/>   | height='1'><ellipse/></object>       | object 4 of layer 'Walls' is not a rectangle (ellipse)
            id='4'         | id='4' gid='1'                       | not a rectangle (tile)
            id='4'         | id='4' rotation='45'                 | is rotated
            id='4'         | id='4' template='wall.tx'            | Detach it
            """)
    void saysWhatToChange(String from, String to, String message) {
        String map = tmx(layer(CSV) + "<objectgroup name='Walls'><object id='4' width='1' height='1'/></objectgroup>");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(map.replace(from, to)))
                .withMessageContaining(message);
    }

    @Test
    void inflatesNoMoreThanTheLayerHolds() throws IOException {
        // The stream is cut short, which a reader that went on to its end would report instead
        String data = base64("zlib", new int[1 << 20]).substring(0, 400);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(tmx(layer("<data encoding='base64' compression='zlib'>" + data + "</data>"))))
                .withMessageEndingWith("should have 6 tiles, but has more");
    }

    @Test
    void readsNoExternalEntity(@TempDir Path folder) throws IOException {
        Path tiles = Files.writeString(folder.resolve("tiles"), "0,1,0,0,0,1");
        assertThat(walls("<!DOCTYPE map SYSTEM '" + folder.resolve("absent.dtd").toUri() + "'>" + tmx(layer(CSV))))
                .containsExactly(WALLS);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("<!DOCTYPE map [<!ENTITY tiles SYSTEM '" + tiles.toUri() + "'>]>"
                        + tmx(layer("<data encoding='csv'>&tiles;</data>"))))
                .withMessageContaining("\"tiles\"");
    }

    private static String tmx(String layers) {
        return "<map orientation='orthogonal' width='3' height='2' tilewidth='16' tileheight='8' infinite='0'>"
                + "<tileset firstgid='1' source='absent.tsx'/>" + layers + "</map>";
    }

    private static String layer(String data) {
        return "<layer name='Walls' width='3' height='2'>" + data + "</layer>";
    }

    private static String json(String layers) {
        return ("{'orientation':'orthogonal','width':3,'height':2,'tilewidth':16,'tileheight':8,'infinite':false,"
                        + "'layers':[" + layers + "]}")
                .replace('\'', '"');
    }

    private static String base64(String compression, int... tiles) throws IOException {
        ByteBuffer raw = ByteBuffer.allocate(tiles.length * 4).order(ByteOrder.LITTLE_ENDIAN);
        raw.asIntBuffer().put(tiles);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = switch (compression) {
            case "zlib" -> new DeflaterOutputStream(bytes);
            case "gzip" -> new GZIPOutputStream(bytes);
            default -> bytes;
        }) {
            out.write(raw.array());
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static NavigationMap read(String map) {
        return NavigationMap.tiled(new ByteArrayResource(map.getBytes(StandardCharsets.UTF_8)), "Walls");
    }

    private static List<Rectangle> walls(String map) {
        return DefaultNavigationMap.of(read(map))
                .enter("fleet", "world", () -> 0)
                .wallsIn(new Rectangle(0, 0, 48, 16), 99);
    }
}
