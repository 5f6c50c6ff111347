package dev.clu.cli.timeline;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws an SVG file. */
public final class SvgCanvas implements Canvas {
  /** An element with no children. Its attributes are names and values in turn. */
  private record Element(String tag, String text, List<Object> attributes) {}

  private final List<Object> rootAttributes;
  private final List<Element> elements = new ArrayList<>();

  /** Creates an empty picture. */
  public SvgCanvas(int width, int height) {
    rootAttributes =
        List.of(
            "width",
            width,
            "height",
            height,
            "viewBox",
            "0 0 " + width + " " + height,
            "font-family",
            "monospace",
            "font-size",
            FONT_SIZE,
            "shape-rendering",
            "crispEdges");
  }

  @Override
  public void box(double x, double y, double width, double height, int colour) {
    elements.add(
        new Element(
            "rect",
            "",
            List.of("x", x, "y", y, "width", width, "height", height, "fill", hex(colour))));
  }

  @Override
  public void text(double x, double y, String text, int colour) {
    elements.add(new Element("text", text, List.of("x", x, "y", y, "fill", hex(colour))));
  }

  @Override
  public byte[] toBytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      XMLStreamWriter xml =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(bytes, "UTF-8");
      start(xml, "svg", rootAttributes);
      xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
      for (Element element : elements) {
        xml.writeCharacters("\n");
        start(xml, element.tag, element.attributes);
        xml.writeCharacters(element.text);
        xml.writeEndElement();
      }
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
    return bytes.toByteArray();
  }

  private static void start(XMLStreamWriter xml, String tag, List<Object> attributes)
      throws XMLStreamException {
    xml.writeStartElement(tag);
    for (int i = 0; i < attributes.size(); i += 2) {
      Object value = attributes.get(i + 1);
      xml.writeAttribute(
          attributes.get(i).toString(),
          value instanceof Double real
              ? String.format(Locale.ROOT, "%.1f", real)
              : value.toString());
    }
  }

  private static String hex(int colour) {
    return String.format(Locale.ROOT, "#%06x", colour);
  }
}
