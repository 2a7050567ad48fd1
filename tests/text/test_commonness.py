from yomifuda.text.commonness import RAREST, commonness


def test_everyday_words_are_commoner_than_technical_ones():
    assert commonness("時間") > commonness("電池") > commonness("ヌポポ") == RAREST
    assert commonness("time") > commonness("battery") > commonness("zzyqx") == RAREST


def test_case_and_a_final_long_vowel_do_not_matter():
    assert commonness("Battery") == commonness("battery")
    assert commonness("サーバ") == commonness("サーバー") > RAREST
