"""Learn: how does logistic regression work?"""

from core.errors import InputError
from ui.learn import choosing, lesson
from ui.shell import enter_page

enter_page()
chosen = choosing.lesson_tabs()
try:
    lesson.picture(chosen)
except InputError as error:
    choosing.unsuitable(str(error))
lesson.prose(chosen)
choosing.way_on(chosen)
