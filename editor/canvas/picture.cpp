#include "editor/canvas/picture.hpp"

#include <QBuffer>
#include <QImage>
#include <QPainter>
#include <QSvgGenerator>
#include <algorithm>
#include <cmath>

#include <QRegularExpression>
#include "base/error.hpp"
#include "base/files.hpp"
#include "editor/style/strings.hpp"
#include "editor/style/theme.hpp"

namespace udop::editor {
namespace {

constexpr double picture_margin = 24;

QString ending_of(const std::filesystem::path& file) { return qt(file.extension()).toLower(); }

void draw(QGraphicsScene& scene, const QRectF& area, QPaintDevice& device, const QSize& size) {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.fillRect(QRect({}, size), theme().canvas);
    scene.render(&painter, QRect({}, size), area);
}

void draw_svg(QGraphicsScene& scene, const QRect& area, QBuffer& bytes) {
    QSvgGenerator svg;
    svg.setOutputDevice(&bytes);
    svg.setSize(area.size());
    svg.setViewBox(QRect({}, area.size()));
    svg.setResolution(96);
    svg.setTitle("A UDOP graph");
    svg.setDescription("Drawn by udop-editor");
    draw(scene, area, svg, area.size());
    // A name may hold characters that XML forbids.
    static const QRegularExpression forbidden(R"([\x00-\x09\x0B-\x1F\x{FFFE}\x{FFFF}])");
    bytes.buffer() = QString::fromUtf8(bytes.data()).replace(forbidden, " ").toUtf8();
}

void draw_png(QGraphicsScene& scene, const QRectF& area, QBuffer& bytes) {
    constexpr double most_pixels = 64e6;
    constexpr double longest_side = 32'000;  // What QPainter can address.
    const double scale = std::min({2.0, std::sqrt(most_pixels / area.width() / area.height()),
                                   longest_side / std::max(area.width(), area.height())});
    QImage image((area.size() * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
    draw(scene, area, image, image.size());
    if (!image.save(&bytes, "PNG")) throw Error("there is too little memory for the picture");
}

}  // namespace

bool is_picture_name(const std::filesystem::path& file) {
    return ending_of(file) == ".svg" || ending_of(file) == ".png";
}

void export_picture(QGraphicsScene& scene, const std::filesystem::path& file) {
    if (!is_picture_name(file)) throw Error(file.string() + " ends in neither .svg nor .png");
    const QRect area = scene.itemsBoundingRect()
                           .adjusted(-picture_margin, -picture_margin, picture_margin, picture_margin)
                           .toAlignedRect();
    QBuffer bytes;
    bytes.open(QBuffer::WriteOnly);
    if (ending_of(file) == ".svg")
        draw_svg(scene, area, bytes);
    else
        draw_png(scene, area, bytes);
    write_file(file, {bytes.data().constData(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace udop::editor
