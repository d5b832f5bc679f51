#include "cltrace/report/page.hpp"

#include <fmt/format.h>

#include "cltrace/report/summary.hpp"

namespace udop::cltrace {
namespace {

constexpr std::string_view page = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{program}: udop-cltrace</title>
<style>
body {{ font: 15px/1.5 sans-serif; margin: 2em auto; max-width: 78em; padding: 0 1em; color: #222; background: white }}
td, th {{ border-bottom: 1px solid #ddd; padding: 0.4em 0.8em 0.4em 0; text-align: left; vertical-align: top }}
table {{ border-collapse: collapse }}
.kind {{ white-space: nowrap; font-weight: bold }}
.race, .access-mode, .warning {{ color: #c62828 }}
.picture {{ overflow: auto; border: 1px solid #ddd; padding: 1em; text-align: center }}
h1 {{ overflow-wrap: anywhere }}
nav a {{ margin-right: 1.5em }}
</style>
<h1>{program}</h1>
<nav>{links}</nav>
{body}</html>
)";

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text)
        result += letter == '&'   ? "&amp;"
                  : letter == '<' ? "&lt;"
                  : letter == '>' ? "&gt;"
                  : letter == '"' ? "&quot;"
                                  : std::string(1, letter);
    return result;
}

/// Each of Graphviz's titles is a name such as "c7", which a browser would show under the pointer.
std::string without_titles(std::string_view svg) {
    constexpr std::string_view closing = "</title>";
    std::string result;
    for (std::size_t end = 0; (end = svg.find(closing)) != std::string_view::npos;
         svg.remove_prefix(end + closing.size()))
        result += svg.substr(0, svg.rfind("<title>", end));
    return result.append(svg);
}

/// With the names of files that lie beside the finding's own, in place of their paths.
std::string short_message(const Finding& finding, const History& history) {
    const std::string& line = line_of(finding, history);
    const std::string opening = "(" + line.substr(0, line.rfind('/') + 1);
    std::string message = with_count(finding);
    if (const std::size_t start = message.find(opening); start != std::string::npos)
        message.replace(start, opening.size(), "(");
    return message;
}

}  // namespace

std::string report_page(const Analysis& analysis, const std::vector<Picture>& pictures) {
    std::string body;
    for (const std::string& line : overview(analysis)) body += "<p>" + escaped(line) + "</p>\n";
    for (const std::string& warning : analysis.history.warnings)
        body += "<p class=\"warning\">Warning: " + escaped(warning) + ".</p>\n";
    body += analysis.findings.empty() ? "<h2>No findings</h2>\n"
                                      : "<h2>Findings</h2>\n<table>\n<tr><th>Kind<th>Where<th>What\n";
    for (const Finding& finding : analysis.findings) {
        const std::string& line = line_of(finding, analysis.history);
        body += fmt::format("<tr><td class=\"kind {0}\">{0}<td title=\"{1}\">{2}<td>{3}\n", finding.kind,
                            escaped(line), escaped(line.substr(line.rfind('/') + 1)),
                            escaped(short_message(finding, analysis.history)));
    }
    if (!analysis.findings.empty()) body += "</table>\n";
    std::string links;
    for (const Picture& picture : pictures) {
        const std::size_t start = picture.svg.find("<svg");
        links += fmt::format("<a href=\"#{}-graph\">{}</a>", picture.name, picture.title);
        body += fmt::format("<h2 id=\"{}-graph\">{}</h2>\n<p>{}</p>\n<div class=\"picture\">{}</div>\n",
                            picture.name, picture.title, picture.legend,
                            start == std::string::npos ? "It is not drawn. See " + picture.name + ".dot."
                                                       : without_titles(picture.svg.substr(start)));
    }
    return fmt::format(page, fmt::arg("program", escaped(analysis.history.program)), fmt::arg("links", links),
                       fmt::arg("body", body));
}

}  // namespace udop::cltrace
