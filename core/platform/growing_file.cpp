#include "core/platform/growing_file.h"

#include "core/platform/files.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>

namespace runsleuth {

namespace {

/// Left free: a twentieth of a small disk, and this much of a large one.
constexpr std::uintmax_t largestReserve = std::uintmax_t{256} << 20U;
constexpr std::uintmax_t partsOfTheDisk = 20;
/// Others fill the disk too, so it is looked at again after this much.
constexpr std::uintmax_t largestAllowance = std::uintmax_t{4} << 20U;

std::uintmax_t allowanceIn(const std::filesystem::path& folder) {
    std::error_code failure;
    const std::filesystem::space_info disk = std::filesystem::space(folder, failure);
    if (failure || disk.capacity == 0)
        return largestAllowance;
    const std::uintmax_t reserve = std::min(largestReserve, disk.capacity / partsOfTheDisk);
    return std::min(largestAllowance, disk.available - std::min(disk.available, reserve));
}

} // namespace

std::string GrowingFile::append(std::string& bytes) {
    if (!bytes.empty() && !m_file.isOpen())
        m_file = Descriptor(::open(m_path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    while (!bytes.empty()) {
        if (!m_file.isOpen())
            return systemMessage(errno);
        m_allowance = m_allowance == 0 ? allowanceIn(m_path.parent_path()) : m_allowance;
        if (m_allowance == 0)
            return "the disk is nearly full";
        const std::size_t offered = std::min<std::uintmax_t>(bytes.size(), m_allowance);
        std::string_view rest(bytes.data(), offered);
        const int failure = writeAllTo(m_file.number(), rest);
        m_allowance -= offered - rest.size();
        bytes.erase(0, offered - rest.size());
        if (failure != 0)
            return systemMessage(failure);
    }
    return {};
}

} // namespace runsleuth
