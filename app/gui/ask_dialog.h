#pragma once

#include "core/assistant/endpoint.h"
#include "core/assistant/question.h"
#include "widgets/kit/job.h"

#include <QDialog>

class QAbstractButton;
class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;

namespace runsleuth {

class Workspace;

/// Shows all that would be sent to the user's model, and where. Only its Send button sends it.
class AskDialog final : public QDialog {
public:
    AskDialog(Workspace& workspace, RunPtr run);

private:
    void layOutForm();
    [[nodiscard]] Endpoint endpoint() const;
    void prepareQuestion();
    void showState();
    void send();
    void cancel();

    Workspace& m_workspace;
    RunPtr m_run;
    std::optional<Question> m_question; ///< The one on show.
    QComboBox* m_route;
    QLineEdit* m_url;
    QLineEdit* m_model;
    QLineEdit* m_proxy;
    QLineEdit* m_command;
    QSpinBox* m_size;
    QSpinBox* m_timeout;
    QWidget* m_form;
    QPlainTextEdit* m_text;
    QLabel* m_destination;
    QLabel* m_error;
    QAbstractButton* m_send;
    QAbstractButton* m_cancel;
    bool m_isWaiting = false;
    Job m_preparing;
    Job m_asking;
};

} // namespace runsleuth
