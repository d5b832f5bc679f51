#include "toolchain/build_cache.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <sstream>
#include <tuple>

#include "base/error.hpp"
#include "base/files.hpp"
#include "toolchain/hash.hpp"

// An entry is a line with the hash of the rest, a line "stamp hash path" for each file that was read, an empty
// line, and the product.
namespace udop {
namespace {
namespace fs = std::filesystem;
using WallClock = std::chrono::system_clock;

/// While a file's stamp is the same, so are its contents, and they need not be read.
struct Stamp {
    std::string text;
    WallClock::time_point changed;
};

Stamp stamp_of(const fs::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) throw Error("cannot find " + file.string());
    const auto changed =
        std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return {fmt::format("{}:{}:{}", status.st_ino, status.st_size, changed.count()),
            WallClock::time_point(changed)};
}

std::string hash_of(std::string_view contents) { return Hasher().add(contents).hex(); }

}  // namespace

BuildCache::BuildCache(fs::path folder, fs::path project_folder)
    : folder_(std::move(folder)), project_folder_(std::move(project_folder)) {
    std::error_code ignored;
    fs::create_directories(folder_, ignored);
}

std::optional<Product> BuildCache::find(const std::string& key) const try {
    const std::string entry = read_file(folder_ / key);
    const std::size_t list = entry.find('\n') + 1;
    const std::size_t gap = entry.find("\n\n");
    if (gap == std::string::npos || !entry.starts_with(hash_of(std::string_view(entry).substr(list))))
        return std::nullopt;

    Product product{.contents = entry.substr(gap + 2)};
    Hasher sources;
    sources.add(key);
    std::istringstream lines(entry.substr(list, gap + 1 - list));
    for (std::string stamp, hash, path; lines >> stamp >> hash && std::getline(lines.ignore(), path);) {
        const fs::path file = project_folder_ / path;
        if (stamp_of(file).text != stamp && hash_of(read_file(file)) != hash) return std::nullopt;
        product.files_read.push_back(path);
        sources.add(hash);
    }
    product.sources_hash = sources.hex();
    std::error_code ignored;
    fs::last_write_time(folder_ / key, fs::file_time_type::clock::now(), ignored);
    return product;
} catch (const Error&) {
    return std::nullopt;
}

void BuildCache::store(const std::string& key, Product& product, WallClock::time_point started) const {
    product.sources_hash = hash_of(product.contents);  // It stands if the sources are not known for sure.
    std::string body;
    Hasher sources;
    sources.add(key);
    try {
        for (const std::string& path : product.files_read) {
            const std::string hash = hash_of(read_file(project_folder_ / path));
            const Stamp stamp = stamp_of(project_folder_ / path);
            if (path.starts_with('/') && stamp.changed >= started) return;
            body += fmt::format("{} {} {}\n", stamp.text, hash, path);
            sources.add(hash);
        }
    } catch (const Error&) {
        return;  // A file has gone meanwhile.
    }
    product.sources_hash = sources.hex();
    body += '\n' + product.contents;
    write_file(folder_ / key, hash_of(body) + '\n' + body);
}

void BuildCache::trim(std::uintmax_t capacity) const {
    std::error_code error;
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error))
        if (const std::uintmax_t size = entry.file_size(error); !error)
            entries.emplace_back(entry.last_write_time(error), size, entry.path());
    std::ranges::sort(entries, std::greater());
    constexpr std::uintmax_t disk_block = 4096;
    std::uintmax_t total = 0;
    for (const auto& [used, size, path] : entries)
        if ((total += std::max(size, disk_block)) > capacity) fs::remove(path, error);
}

}  // namespace udop
