#include "control/rendezvous.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"
#include "control/agent_protocol.hpp"
#include "control/line.hpp"

namespace udop::control {
namespace {

/// The number with which `fetch_script` knocks.
constexpr int downloader = 99'999'999;

// Knock and `reach_head` in bash, for a host that has no file of ours yet. The mkdir picks one winner.
constexpr const char* fetch_script = R"sh(
[ -d "$TMPDIR" ] || TMPDIR=/tmp
folder=$(mktemp -d "$TMPDIR/udop-host-XXXXXX") || exit
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$folder"' EXIT
fetch() {
    exec 3<>"/dev/tcp/${1%:*}/${1##*:}" && read -r -t 30 -N 32 greeting <&3 &&
        [[ $greeting == "${UDOP_SECRET:0:32}" ]] && mkdir "$folder/won" &&
        printf %s99999999 "$UDOP_SECRET" >&3 && cat <&3 >"$folder/won/agent" &&
        chmod u+x "$folder/won/agent" && mv "$folder/won/agent" "$folder/agent"
}
for address in ${UDOP_HEAD//,/ }; do fetch "$address" >/dev/null 2>&1 & done
until [ -e "$folder/agent" ]; do
    if [ -z "$(jobs -pr)" ] || { [ ! -d "$folder/won" ] && ((SECONDS > 30)); }; then
        [ -e "$folder/agent" ] && break
        echo "launch.sh: error: $HOSTNAME cannot fetch its program into $TMPDIR from $UDOP_HEAD" >&2
        exit 1
    fi
    sleep 0.02
done
kill $(jobs -p) 2>/dev/null
wait
[ -x "$folder/agent" ] && exec "$folder/agent" --as-copied-host
echo "launch.sh: error: $HOSTNAME runs no programs from $TMPDIR: set TMPDIR there to another folder" >&2
exit 1
)sh";

Words listening_ips(bool is_local, const std::string& preferred) {
    std::vector<Interface> interfaces = is_local ? std::vector<Interface>() : network_interfaces();
    std::ranges::stable_partition(interfaces,
                                  [&](const Interface& entry) { return entry.name == preferred; });
    Words ips;
    for (const Interface& interface : interfaces)
        if (!interface.is_loopback) ips.push_back(interface.ip);
    return ips;
}

}  // namespace

Reception::Reception(const std::string& secret, bool is_local, const std::string& interface)
    : secret_(secret) {
    for (const std::string& ip : listening_ips(is_local, interface)) {
        try {
            doors_.push_back({Doorway(ip, secret)});
        } catch (const Error&) {  // Such as an IPv6 address that is not yet confirmed.
        }
    }
    if (doors_.empty()) doors_.push_back({Doorway("127.0.0.1", secret)});
}

Words Reception::invite(const std::string& program, bool shared_files) {
    Words addresses;
    for (const Door& door : doors_) addresses.push_back(door.doorway.address().text());
    set_variable(addresses_variable, join(addresses, ","));
    set_variable(secret_variable, secret_);
    if (shared_files) return {program, "--as-host"};
    program_bytes_ = read_file(program);
    set_variable("UDOP_FETCH", fetch_script);
    return {"bash", "-c", "eval \"$UDOP_FETCH\" # udop"};
}

void Reception::watch(Poller& poller) const {
    std::vector<pollfd> interests;
    for (const Door& door : doors_) door.doorway.watch(interests);
    for (const Download& download : downloads_) interests.push_back({download.socket.get(), POLLOUT});
    for (const pollfd& interest : interests) poller.watch(interest);
}

bool Reception::continue_sending(Download& download) const try {
    const std::string_view rest = std::string_view(program_bytes_).substr(download.sent);
    download.sent += send_some(download.socket, rest).value_or(rest.size());
    return download.sent < program_bytes_.size();
} catch (const Error&) {
    return false;  // That host will say so through its launcher.
}

std::vector<Doorway::Guest> Reception::admit() {
    std::vector<Doorway::Guest> agents;
    for (Door& door : doors_) {
        for (Doorway::Guest& guest : door.doorway.admit()) {
            if (guest.host == downloader) {
                downloads_.push_back({std::move(guest.socket)});
            } else {
                door.is_used = true;
                agents.push_back(std::move(guest));
            }
        }
    }
    std::erase_if(downloads_, [&](Download& download) { return !continue_sending(download); });
    return agents;
}

void Reception::close_unused() {
    doors_.remove_if([](const Door& door) { return !door.is_used; });
}

Descriptor reach_head(const Words& addresses, const std::string& secret, int host, Poller& poller) {
    constexpr double head_start = 0.3;
    const double deadline = poller.time() + silence_limit();
    std::list<Knock> knocks;
    double next_time = 0;
    for (auto next = addresses.begin();
         poller.time() < deadline && (next != addresses.end() || !knocks.empty());) {
        if (next != addresses.end() && (knocks.empty() || poller.time() >= next_time)) {
            next_time = poller.time() + head_start;
            try {
                knocks.emplace_back(SocketAddress::parse(*next++), secret, host);
            } catch (const Error&) {
                continue;
            }
        }
        for (const Knock& knock : knocks) poller.watch(knock.socket());
        poller.wait();
        if (poller.take_signal())
            throw Error("host " + std::to_string(host) + " was stopped while it started");
        for (auto knock = knocks.begin(); knock != knocks.end();) {
            Knock::State state = Knock::State::refused;
            try {
                state = knock->advance();
            } catch (const Error&) {
            }
            if (state == Knock::State::admitted) return knock->take_socket();
            knock = state == Knock::State::refused ? knocks.erase(knock) : std::next(knock);
        }
    }
    throw Error("host " + std::to_string(host) + " cannot reach launch.sh at " + join(addresses, " or ") +
                ": the hosts must be able to open TCP connections to the machine that it runs on");
}

}  // namespace udop::control
