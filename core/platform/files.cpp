#include "core/platform/files.h"

#include "core/base/errors.h"
#include "core/platform/confinement.h"
#include "core/platform/descriptor.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

namespace runsleuth {

namespace {

constexpr std::size_t smallestPiece = std::size_t{64} << 10U;
constexpr std::size_t largestPiece = std::size_t{128} << 10U;

template <typename Call>
std::size_t untilNotInterrupted(Call call) {
    for (;;) {
        if (const ssize_t count = call(); count >= 0)
            return static_cast<std::size_t>(count);
        if (errno != EINTR)
            throw Error(systemMessage(errno));
    }
}

} // namespace

std::string systemMessage(int errorNumber) {
    return std::generic_category().message(errorNumber);
}

FileStream::FileStream(const std::filesystem::path& path) {
    if (path.empty())
        return;
    requireWithinConfinement(path);
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    m_descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (m_descriptor < 0)
        throw Error(systemMessage(errno));
    struct stat status{};
    if (::fstat(m_descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        ::close(m_descriptor);
        throw Error("not a regular file");
    }
}

FileStream::~FileStream() {
    if (m_descriptor != STDIN_FILENO)
        ::close(m_descriptor);
}

std::string_view FileStream::next() {
    // The buffer grows only for files that fill it, so that small ones and those that get skipped cost little.
    if (m_filled == m_buffer.size())
        m_buffer.resize(m_buffer.empty() ? smallestPiece : largestPiece);
    m_filled = untilNotInterrupted([&] { return ::read(m_descriptor, m_buffer.data(), m_buffer.size()); });
    m_offset += m_filled;
    return {m_buffer.data(), m_filled};
}

void FileStream::seek(std::uint64_t offset) {
    if (::lseek(m_descriptor, static_cast<off_t>(offset), SEEK_SET) < 0)
        throw Error(systemMessage(errno));
    m_offset = offset;
}

std::string FileStream::readAt(std::uint64_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    bytes.resize(
        untilNotInterrupted([&] { return ::pread(m_descriptor, bytes.data(), count, static_cast<off_t>(offset)); }));
    return bytes;
}

std::string readWholeFile(const std::filesystem::path& path) {
    FileStream file(path);
    std::string bytes;
    for (std::string_view piece = file.next(); !piece.empty(); piece = file.next())
        bytes.append(piece);
    return bytes;
}

void writeFileSafely(const std::filesystem::path& path, std::string_view bytes) {
    std::error_code ignored;
    const std::filesystem::file_status existing = std::filesystem::status(path, ignored);
    // A pipe or a device is written in place: renaming over it would replace it.
    const bool inPlace = std::filesystem::is_other(existing);
    const std::filesystem::path target =
        std::filesystem::is_regular_file(existing) ? std::filesystem::canonical(path, ignored) : path;
    const std::string written = inPlace ? target.string() : fmt::format("{}.{}.part", target.string(), ::getpid());
    const int descriptor = ::open(written.c_str(), O_WRONLY | O_CLOEXEC | (inPlace ? 0 : O_CREAT | O_EXCL), 0666);
    try {
        if (descriptor < 0)
            throw Error(systemMessage(errno));
        if (const int failure = writeAllTo(descriptor, bytes); failure != 0)
            throw Error(systemMessage(failure));
        if (std::filesystem::is_regular_file(existing))
            std::filesystem::permissions(written, existing.permissions(), ignored);
        if (!inPlace && (::fsync(descriptor) != 0 || ::rename(written.c_str(), target.c_str()) != 0))
            throw Error(systemMessage(errno));
        ::close(descriptor);
    } catch (const Error& error) {
        if (descriptor >= 0)
            ::close(descriptor);
        if (descriptor >= 0 && !inPlace)
            ::unlink(written.c_str());
        throw Error(fmt::format("{}: cannot be written: {}", path.string(), error.what()));
    }
}

} // namespace runsleuth
