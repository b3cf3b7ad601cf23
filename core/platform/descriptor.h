#pragma once

#include <string_view>
#include <utility>

namespace runsleuth {

/// An open file, pipe or socket that is closed with its owner.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(m_number, other.m_number);
        other.close();
        return *this;
    }
    ~Descriptor() { close(); }

    [[nodiscard]] int number() const { return m_number; }
    [[nodiscard]] bool isOpen() const { return m_number >= 0; }
    void close();

private:
    int m_number = -1;
};

/// Takes what it wrote off `bytes`, and waits for a slow reader. Gives the number of the error that stopped it, or 0.
int writeAllTo(int descriptor, std::string_view& bytes);

} // namespace runsleuth
