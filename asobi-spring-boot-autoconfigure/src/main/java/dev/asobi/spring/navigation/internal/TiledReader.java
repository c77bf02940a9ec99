package dev.asobi.spring.navigation.internal;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import javax.xml.stream.XMLStreamException;
import org.springframework.core.io.Resource;
import org.springframework.util.Assert;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the walls of a Tiled map. */
final class TiledReader {

    private static final int MAX_BYTES = 128 << 20;

    /** The tiles of all the chosen layers together. */
    private static final long MAX_TILES = 16L * CellGrid.MAX_CELLS;

    /** Tiles are divided into smaller cells only while the grid stays within this. */
    private static final int MAX_DIVIDED_CELLS = 2048 * 2048;

    /** The four highest bits of a tile flip and rotate it. */
    private static final int TILE_ID = 0x0FFFFFFF;

    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(MAX_BYTES)
                            .build())
                    .build())
            .build();

    private final List<String> chosen;

    private final int tileWidth;

    private final int tileHeight;

    private final Set<String> names = new LinkedHashSet<>();

    private final List<Chunk> chunks = new ArrayList<>();

    private final List<Rectangle> rectangles = new ArrayList<>();

    /** The areas of all chunks, whether their layers are chosen or not. */
    private final List<Rectangle> painted = new ArrayList<>();

    private TiledReader(JsonNode map, List<String> chosen) {
        Assert.isTrue(
                map.has("orientation"), "it is not a map. Give the map's .tmx or .tmj file, not a tile set or a world");
        String orientation = map.path("orientation").asString();
        Assert.isTrue(
                orientation.equals("orthogonal"),
                () -> "it is " + orientation + ". In Map Properties, set Orientation to Orthogonal");
        this.chosen = chosen;
        this.tileWidth = size(map, "tilewidth");
        this.tileHeight = size(map, "tileheight");
    }

    static CellGrid read(Resource resource, List<String> layers) {
        try (InputStream in = resource.getInputStream()) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            Assert.isTrue(bytes.length <= MAX_BYTES, "it is larger than 128 MB. Set Tile Layer Format to zlib");
            JsonNode map = isXml(bytes) ? TmxParser.parse(bytes) : JSON.readTree(bytes);
            return new TiledReader(map, layers).walls(map);
        } catch (IOException | XMLStreamException | JacksonException | IllegalArgumentException ex) {
            throw new IllegalArgumentException(
                    "Cannot use the Tiled map in " + resource.getDescription() + ": " + ex.getMessage(), ex);
        }
    }

    private static boolean isXml(byte[] bytes) {
        for (byte next : bytes) {
            if (next == '<' || next == '{') {
                return next == '<';
            }
        }
        throw new IllegalArgumentException("it is neither TMX nor JSON");
    }

    private CellGrid walls(JsonNode map) {
        collect(map, false, 0, 0);
        Assert.isTrue(!this.chosen.isEmpty(), () -> "name the layers that hold walls, among " + this.names);
        for (String name : this.chosen) {
            Assert.isTrue(this.names.contains(name), () -> "it has no layer '" + name + "', only " + this.names);
        }
        boolean infinite = Set.of("1", "true").contains(map.path("infinite").asString(""));
        Rectangle bounds = (infinite && !this.painted.isEmpty())
                ? Stream.concat(this.painted.stream(), this.rectangles.stream())
                        .reduce(this.painted.get(0), Rectangle::union)
                : this.rectangles.stream().filter((area) -> infinite).reduce(area(map, 0, 0), Rectangle::union);
        double tiles = tilesIn(bounds);
        Assert.isTrue(
                tiles <= CellGrid.MAX_CELLS,
                () -> "it spans " + (long) tiles + " tiles, and the limit is " + CellGrid.MAX_CELLS);
        Assert.isTrue(
                this.chunks.stream().mapToDouble(Chunk::tiles).sum() <= MAX_TILES,
                "the chosen layers have more than " + MAX_TILES + " tiles. Merge some of them");
        int cell = cellSize(bounds);
        double left = Math.floor(bounds.minX() / cell);
        double top = Math.floor(bounds.minY() / cell);
        int columns = (int) Math.ceil(bounds.maxX() / cell - left);
        int rows = (int) Math.ceil(bounds.maxY() / cell - top);
        CellGrid grid = new CellGrid(left * cell, top * cell, cell, columns, rows);
        this.rectangles.forEach(grid::addWalls);
        for (Chunk chunk : this.chunks) {
            try {
                addTiles(chunk, grid);
            } catch (IOException | IllegalArgumentException ex) {
                throw new IllegalArgumentException(
                        "layer '" + chunk.layer().path("name").asString("") + "' cannot be read: " + ex.getMessage(),
                        ex);
            }
        }
        return grid;
    }

    private void collect(JsonNode parent, boolean inChosenGroup, double parentX, double parentY) {
        for (JsonNode layer : parent.path("layers")) {
            String name = layer.path("name").asString("");
            this.names.add(name);
            boolean named = this.chosen.contains(name);
            boolean wall = named || inChosenGroup;
            double x = parentX + number(layer, "offsetx");
            double y = parentY + number(layer, "offsety");
            switch (layer.path("type").asString("")) {
                case "group" -> collect(layer, wall, x, y);
                case "tilelayer" -> collectTiles(layer, wall, x, y);
                case "objectgroup" -> {
                    if (wall) {
                        layer.path("objects").forEach((object) -> this.rectangles.add(rectangle(object, name, x, y)));
                    }
                }
                default -> Assert.isTrue(!named, () -> "layer '" + name + "' has neither tiles nor objects");
            }
        }
    }

    private void collectTiles(JsonNode layer, boolean wall, double x, double y) {
        // A layer without chunks is its own chunk, unless it is an empty layer of an infinite map
        for (JsonNode chunk : layer.has("chunks") ? layer.path("chunks") : List.of(layer)) {
            JsonNode data = chunk.path("data");
            if (chunk.has("data") && (data.isArray() || !data.asString("").isBlank())) {
                Rectangle area = area(chunk, x, y);
                this.painted.add(area);
                if (wall) {
                    this.chunks.add(new Chunk(layer, data, area, size(chunk, "width"), size(chunk, "height")));
                }
            }
        }
    }

    private static Rectangle rectangle(JsonNode object, String layer, double offsetX, double offsetY) {
        String subject = "object " + object.path("id").asString("?") + " of layer '" + layer + "' ";
        Assert.isTrue(!object.has("template"), () -> subject + "comes from a template. Detach it");
        for (String shape : List.of("ellipse", "capsule", "polygon", "polyline", "point", "text", "gid")) {
            JsonNode value = object.path(shape);
            Assert.isTrue(
                    value.isMissingNode() || (value.isBoolean() && !value.asBoolean()),
                    () -> subject + "is not a rectangle (" + (shape.equals("gid") ? "tile" : shape)
                            + "). Draw it with rectangles, or move it to another layer");
        }
        double width = number(object, "width");
        double height = number(object, "height");
        Assert.isTrue(width > 0 && height > 0, () -> subject + "has no area. Give it a size, or delete it");
        double rotation = number(object, "rotation");
        Assert.isTrue(rotation % 90 == 0, () -> subject + "is rotated. Set its Rotation to a multiple of 90");
        double cos = Math.rint(Math.cos(Math.toRadians(rotation)));
        double sin = Math.rint(Math.sin(Math.toRadians(rotation)));
        double x = offsetX + number(object, "x");
        double y = offsetY + number(object, "y");
        double farX = x + width * cos - height * sin;
        double farY = y + width * sin + height * cos;
        return new Rectangle(Math.min(x, farX), Math.min(y, farY), Math.max(x, farX), Math.max(y, farY));
    }

    /** Chooses the largest cell on which every edge lies or, if those would be too many, the smallest that fits. */
    private int cellSize(Rectangle bounds) {
        int tile = gcd(this.tileWidth, this.tileHeight);
        int exact = tile;
        for (Rectangle area : Stream.concat(
                        this.rectangles.stream(), this.chunks.stream().map(Chunk::area))
                .toList()) {
            exact = gcd(gcd(exact, Math.floor(area.minX())), Math.floor(area.minY()));
            exact = gcd(gcd(exact, Math.ceil(area.maxX())), Math.ceil(area.maxY()));
        }
        double pixels = (bounds.maxX() - bounds.minX()) * (bounds.maxY() - bounds.minY());
        for (int cell = exact; cell < tile; cell++) {
            if (tile % cell == 0 && pixels / cell / cell <= MAX_DIVIDED_CELLS) {
                return cell;
            }
        }
        return Math.max(tile, (int) Math.ceil(Math.sqrt(pixels / CellGrid.MAX_CELLS)));
    }

    private void addTiles(Chunk chunk, CellGrid grid) throws IOException {
        Assert.isTrue(chunk.tiles() <= CellGrid.MAX_CELLS, "it has more than " + CellGrid.MAX_CELLS + " tiles");
        int expected = (int) chunk.tiles();
        int[] tiles = decode(chunk, expected + 1);
        Assert.isTrue(
                tiles.length == expected,
                () -> "it should have " + expected + " tiles, but has "
                        + ((tiles.length > expected) ? "more" : tiles.length));
        for (int i = 0; i < expected; i++) {
            if ((tiles[i] & TILE_ID) != 0) {
                int row = i / chunk.columns();
                double x = chunk.area().minX() + (double) (i % chunk.columns()) * this.tileWidth;
                double y = chunk.area().minY() + (double) row * this.tileHeight;
                grid.addWalls(new Rectangle(x, y, x + this.tileWidth, y + this.tileHeight));
            }
        }
    }

    private static int[] decode(Chunk chunk, int limit) throws IOException {
        if (chunk.data().isArray()) {
            return chunk.data()
                    .valueStream()
                    .limit(limit)
                    .mapToInt((id) -> tileId(id.toString()))
                    .toArray();
        }
        String encoding = chunk.layer().path("encoding").asString("csv");
        if (encoding.equals("csv")) {
            StringTokenizer ids = new StringTokenizer(chunk.data().asString(), ", \t\r\n");
            int[] tiles = new int[Math.min(limit, ids.countTokens())];
            Arrays.setAll(tiles, (i) -> tileId(ids.nextToken()));
            return tiles;
        }
        String compression = chunk.layer().path("compression").asString("");
        InputStream packed = new ByteArrayInputStream(
                Base64.getMimeDecoder().decode(chunk.data().asString()));
        String format = (encoding + " " + compression).strip();
        try (InputStream in = switch (format) {
            case "base64" -> packed;
            case "base64 zlib" -> new InflaterInputStream(packed);
            case "base64 gzip" -> new GZIPInputStream(packed);
            default ->
                throw new IllegalArgumentException(
                        "it is saved as " + format + ". In Map Properties, set Tile Layer Format to CSV, zlib or gzip");
        }) {
            ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(limit * Integer.BYTES));
            int[] tiles = new int[bytes.remaining() / Integer.BYTES];
            bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(tiles);
            return tiles;
        }
    }

    private static int tileId(String text) {
        try {
            return Integer.parseUnsignedInt(text);
        } catch (NumberFormatException ex) {
            throw new IllegalArgumentException("'" + text + "' is not a tile's id", ex);
        }
    }

    /** Returns the pixels of a map, layer or chunk, whose own position and size are in tiles. */
    private Rectangle area(JsonNode node, double offsetX, double offsetY) {
        double x = offsetX + number(node, "x") * this.tileWidth;
        double y = offsetY + number(node, "y") * this.tileHeight;
        return new Rectangle(
                x,
                y,
                x + (double) size(node, "width") * this.tileWidth,
                y + (double) size(node, "height") * this.tileHeight);
    }

    private double tilesIn(Rectangle area) {
        return (area.maxX() - area.minX()) / this.tileWidth * (area.maxY() - area.minY()) / this.tileHeight;
    }

    private static int size(JsonNode node, String name) {
        double size = number(node, name);
        Assert.isTrue(size >= 1 && size == (int) size, () -> "'" + name + "' must be a positive whole number");
        return (int) size;
    }

    private static double number(JsonNode node, String name) {
        double number = node.has(name) ? node.path(name).asDouble(Double.NaN) : 0;
        Assert.isTrue(Double.isFinite(number), () -> "'" + name + "' is " + node.path(name) + ", not a number");
        return number;
    }

    private static int gcd(int first, double second) {
        return BigInteger.valueOf(first).gcd(BigInteger.valueOf((long) second)).intValue();
    }

    private record Chunk(JsonNode layer, JsonNode data, Rectangle area, int columns, int rows) {

        long tiles() {
            return (long) this.columns * this.rows;
        }
    }
}
