import wordfreq

from yomifuda.text.commonness import RAREST, bands, commonness


def test_the_lists_are_read_as_wordfreq_reads_them():
    read = {word: value for words, value in bands("en", "small") for word in words}
    assert read.keys() == wordfreq.get_frequency_dict("en", "small").keys()
    assert read["battery"] / 100 == wordfreq.zipf_frequency("battery", "en", "small")


def test_everyday_words_are_commoner_than_technical_ones():
    assert commonness("時間") > commonness("電池") > commonness("ヌポポ") == RAREST
    assert commonness("time") > commonness("battery") > commonness("zzyqx") == RAREST


def test_case_and_a_final_long_vowel_do_not_matter():
    assert commonness("Battery") == commonness("battery")
    assert commonness("サーバ") == commonness("サーバー") > RAREST
