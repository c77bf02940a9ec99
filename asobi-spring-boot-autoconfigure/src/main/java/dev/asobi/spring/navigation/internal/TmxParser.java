package dev.asobi.spring.navigation.internal;

import java.io.ByteArrayInputStream;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Parses TMX into the shape of Tiled's JSON, so that one reader serves both. Attributes stay text. */
final class TmxParser {

    private static final int MAX_DEPTH = 100;

    private TmxParser() {}

    static JsonNode parse(byte[] bytes) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        XMLStreamReader xml = factory.createXMLStreamReader(new ByteArrayInputStream(bytes));
        while (!xml.isStartElement()) {
            xml.next();
        }
        return element(xml, 0);
    }

    private static ObjectNode element(XMLStreamReader xml, int depth) throws XMLStreamException {
        Assert.isTrue(depth < MAX_DEPTH, "its elements are nested more than " + MAX_DEPTH + " deep");
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        boolean holdsTiles = Set.of("data", "chunk").contains(xml.getLocalName());
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            node.put(xml.getAttributeLocalName(i), xml.getAttributeValue(i));
        }
        StringBuilder tiles = new StringBuilder();
        while (xml.next() != XMLStreamConstants.END_ELEMENT) {
            if (xml.isCharacters() && holdsTiles) {
                tiles.append(xml.getText());
            } else if (xml.isStartElement()) {
                String name = xml.getLocalName();
                ObjectNode child = element(xml, depth + 1);
                switch (name) {
                    case "layer" -> node.withArrayProperty("layers").add(child.put("type", "tilelayer"));
                    case "group", "objectgroup", "imagelayer" ->
                        node.withArrayProperty("layers").add(child.put("type", name));
                    case "object", "chunk" -> node.withArrayProperty(name + "s").add(child);
                    case "data" -> node.setAll(child);
                    case "tile" -> tiles.append(child.path("gid").asString("0")).append(',');
                    default -> node.put(name, true);
                }
            }
        }
        return holdsTiles ? node.put("data", tiles.toString()) : node;
    }
}
