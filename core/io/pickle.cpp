#include "core/io/pickle.h"

#include "core/base/errors.h"
#include "core/base/limits.h"
#include "core/io/encoding.h"
#include "core/io/pickle_machine.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

using Kind = PickleValue::Kind;

/// Keeps every value. A handle is its index.
class WholeDocument final : public PickleBuilder {
public:
    explicit WholeDocument(std::deque<PickleValue>& values) : m_values(values) {
        m_values.resize(PickleItem::firstOwn);
        m_values[PickleItem::opaque].kind = Kind::Opaque;
    }

    PickleHandle text(std::string_view bytes) override { return add({.kind = Kind::Text, .text = bytes}); }
    PickleHandle empty(Shape shape) override { return add({.kind = shape == Shape::List ? Kind::List : Kind::Dict}); }
    PickleHandle extend(PickleHandle container, std::span<const PickleItem> items, PickleHandle /*previous*/) override {
        if (PickleValue& target = m_values[container]; target.kind != Kind::Text)
            for (const PickleItem& item : items)
                target.items.push_back(valueOf(item));
        return container;
    }

    const PickleValue* valueOf(const PickleItem& item) {
        const bool isNumber = item.handle == PickleItem::number;
        return &m_values[isNumber ? add({.kind = Kind::Number, .integer = item.integer}) : item.handle];
    }

private:
    PickleHandle add(PickleValue value) {
        if (m_values.size() >= limits::pickleValues)
            throw Error(fmt::format("a pickle of more than {} values", limits::pickleValues));
        m_values.push_back(std::move(value));
        return static_cast<PickleHandle>(m_values.size() - 1);
    }

    std::deque<PickleValue>& m_values;
};

} // namespace

std::string PickleValue::asText() const {
    return toUtf8(text.substr(0, limits::head));
}

const PickleValue& PickleValue::operator[](std::string_view key) const {
    static const PickleValue none;
    for (std::size_t i = 0; kind == Kind::Dict && i + 1 < items.size(); i += 2)
        if (items[i]->kind == Kind::Text && items[i]->text == key)
            return *items[i + 1];
    return none;
}

PickleDocument::PickleDocument(std::string_view bytes) {
    WholeDocument document(m_values);
    PickleMachine machine(document);
    machine.feed(bytes);
    m_root = document.valueOf(machine.result());
}

} // namespace runsleuth
