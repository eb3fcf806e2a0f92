// Made by scripts/make-coefficients.sh. Do not edit.
#pragma once

#include "numerics/fixed/series.h"

namespace spirv_fix_f64::fixed {

inline constexpr Constant kCbrtOfTwo = {1, {2705659852, 1804883729, 518871946, 3742533254}};
inline constexpr Constant kCbrtOfFour = {1, {3408917801, 3950109717, 2194459994, 518156152}};
inline constexpr Constant kHalfLog2OfTwoPi = {1, {2847022290, 1668799852, 919311298, 44185757}};

// Below, P is the series that follows. Taylor models have proved each bound on P, with these
// rounded terms.

// (1 - 2^-17) / cbrt((1 + t) / 2) = P(t), in one word.
// The absolute error is under 2^-19.70.
inline constexpr Step kInverseCbrtSteps[] = {
    {27918666U, false, 0}, {129514247U, true, 0}, {285536271U, true, 0},  {437227568U, true, 0},
    {596738321U, true, 0}, {901619048U, true, 0}, {2705636698U, true, 0},
};
inline constexpr Series kInverseCbrt = {33, kInverseCbrtSteps};

// erfc a = e^(-a^2) P(2w) w with w = 1 / (a + 3), for 0 <= a <= 28.
// The absolute error is under 2^-60.25.
inline constexpr Step kErfcTailEvenSteps[] = {
    {1655598847U, false, 0},
    {15205426176U, true, 3},
    {71021304460U, true, 16},
    {196274105963U, true, 45},
    {2898946435U, true, Step::kSigned},
    {4648082778078U, false, 1082},
    {44294563640382U, true, 10313},
    {303720227364016U, true, 70715},
    {1232336176891410U, true, 286925},
    {15625232664269806U, false, 3830183},
    {609834344483418230U, true, 141988122},
    {3169620190752742433U, false, 851276273},
    {5373988866814131324U, false, 1945742827},
};
inline constexpr Series kErfcTailEven = {2, kErfcTailEvenSteps};
inline constexpr Step kErfcTailOddSteps[] = {
    {961028131U, false, 0},
    {18103784066U, true, 4},
    {164595107877U, true, 38},
    {1073240742074U, true, 249},
    {6058450999790U, true, 1410},
    {33924643343357U, true, 7898},
    {214143072155677U, true, 49859},
    {1669692154602654U, true, 388755},
    {15469888370150438U, true, 3601864},
    {117608873242979958U, true, 27382949},
    {1656551488344120178U, false, 405830394},
    {4642930073184359687U, false, 1412113026},
};
inline constexpr Series kErfcTailOdd = {2, kErfcTailOddSteps};
inline constexpr CentredSeries kErfcTail = {1570177024U, 3, false, kErfcTailEven, kErfcTailOdd};

// erfinv x = x P(-log(1 - x^2) / 16) for |x| <= 1 - 2^-10.
// The absolute error is under 2^-60.94.
inline constexpr Step kErfinvCentreEvenSteps[] = {
    {540953467U, false, 0},
    {5411182385U, true, 1},
    {20121606633U, true, 4},
    {24981333929U, false, 9},
    {693420991338U, true, 161},
    {3629512432892U, true, 845},
    {4230768217952U, true, 985},
    {69896878256114U, false, 16603},
    {547325879862336U, true, 127434},
    {1464822530303333U, true, 341055},
    {6833245383089131U, false, 1814296},
    {90462781123303876U, true, 21062507},
    {284418405564030701U, true, 66221320},
    {7620727081518935227U, true, 1774338791},
};
inline constexpr Series kErfinvCentreEven = {2, kErfinvCentreEvenSteps};
inline constexpr Step kErfinvCentreOddSteps[] = {
    {421456763U, false, 0},
    {8695255550U, true, 2},
    {71879859128U, true, 16},
    {292043921120U, true, 67},
    {18446744013242234316U, false, Step::kSigned},
    {7055183886003U, true, 1643},
    {44845620897530U, true, 10441},
    {88688077627495U, true, 20649},
    {675657571666068U, false, 168888},
    {6728227255427182U, true, 1566537},
    {21419932896788271U, true, 4987216},
    {112483444066292384U, false, 29660167},
    {3544977983223669783U, true, 825379505},
};
inline constexpr Series kErfinvCentreOdd = {2, kErfinvCentreOddSteps};
inline constexpr CentredSeries kErfinvCentre = {837550080U, 5, false, kErfinvCentreEven,
                                                kErfinvCentreOdd};

// erfinv x = s P(1/sqrt(4s)) with s = sqrt(-log(1 - x^2)), from there on.
// The absolute error is under 2^-60.02.
inline constexpr Step kErfinvTailEvenSteps[] = {
    {297327664656844U, false, 69226},
    {3377986056362081U, true, 786498},
    {17896505678788418U, true, 4166854},
    {58608934601505328U, true, 13645955},
    {132406868338823019U, true, 30828376},
    {217470715226410331U, true, 50633846},
    {265034405125125729U, true, 61708131},
    {236670061882894873U, true, 55104042},
    {142043767167831393U, true, 33072141},
    {18413493018311911171U, false, Step::kSigned},
    {38226386676571458U, true, 9487462},
    {56238483726219495U, true, 13094042},
    {38907880621912685U, true, 9058946},
    {14585454366006170U, true, 3395940},
    {18445936494137714052U, false, Step::kSigned},
    {1311372918810886U, true, 308151},
    {239346685916285U, false, 125700},
    {17265447452493U, false, 89797},
    {92500339401470U, true, Step::kSigned},
    {2791348035222077U, true, 715961},
    {47704311738442321U, true, 11107025},
    {238373089426405321U, true, 55500559},
    {18004482117150516068U, true, 4191995159},
};
inline constexpr Series kErfinvTailEven = {0, kErfinvTailEvenSteps};
inline constexpr Step kErfinvTailOddSteps[] = {
    {302030476923441U, false, 70321},
    {3697825453225418U, true, 860967},
    {21381351724557798U, true, 4978233},
    {77709394854664197U, true, 18093128},
    {199344631299357952U, true, 46413538},
    {384214083297084615U, true, 89456812},
    {578141487287721980U, true, 134609054},
    {696133573359637197U, true, 162081227},
    {680687962022499712U, true, 158485016},
    {543036551545840359U, true, 126435549},
    {349872119690686669U, true, 81460950},
    {174853979977755313U, true, 40711364},
    {59712092511900824U, true, 13902804},
    {18439833706431943214U, false, Step::kSigned},
    {5085668256391964U, true, 1241739},
    {1868700914780780U, true, Step::kSigned},
    {642911188180937U, false, 189618},
    {74178399499870U, false, 98141},
    {18446684102274610557U, false, Step::kSigned},
    {354289421792999U, false, 156676},
    {657713495545521U, false, 307603},
    {73859601889796327U, true, 17196778},
    {670119007254660124U, true, 156024239},
};
inline constexpr Series kErfinvTailOdd = {0, kErfinvTailOddSteps};
inline constexpr CentredSeries kErfinvTail = {884998144U, 9, true, kErfinvTailEven, kErfinvTailOdd};

// log2 tgamma x = (x - 1) (x - 2) P(x/4) for 3/4 <= x <= 13/4.
// The absolute error is under 2^-61.56.
inline constexpr Step kLgammaEvenSteps[] = {
    {10413536021098U, false, 2424},
    {62778201927431U, true, 14616},
    {189238367241113U, true, 44060},
    {348961246849863U, true, 81248},
    {457140915925152U, true, 106436},
    {411117263642627U, true, 95720},
    {325590714723967U, true, 75807},
    {18446658124529742303U, false, Step::kSigned},
    {238314650363377U, false, 67622},
    {410915641124617U, false, 155107},
    {1076575723619014U, false, 386984},
    {2699806859723632U, false, 968721},
    {6908007647767646U, false, 2459810},
    {18038106256156753U, false, 6361767},
    {48527986770881741U, false, 16890199},
    {136875790440484989U, false, 46713780},
    {420437233016239236U, false, 138947704},
    {1559641644571930722U, false, 485254374},
    {11251570585102312201U, false, 3046203523},
};
inline constexpr Series kLgammaEven = {0, kLgammaEvenSteps};
inline constexpr Step kLgammaOddSteps[] = {
    {7599442859108U, false, 1769},
    {47503168286469U, true, 11060},
    {147873186508441U, true, 34429},
    {283155888075919U, true, 65927},
    {384010239733998U, true, 89409},
    {363910618880897U, true, 84729},
    {291353097487484U, true, 67835},
    {18446637476876540045U, false, Step::kSigned},
    {176889223059488U, false, 45042},
    {252348672518990U, false, 98343},
    {683917780248250U, false, 245671},
    {1697635179742006U, false, 611183},
    {4309935304133267U, false, 1540658},
    {11128887156173281U, false, 3945239},
    {29452248589347930U, false, 10324882},
    {80886928433274948U, false, 27907558},
    {236420703271008706U, false, 79574112},
    {781228637048005558U, false, 251832151},
    {3559662636453841738U, false, 1050135394},
};
inline constexpr Series kLgammaOdd = {0, kLgammaOddSteps};
inline constexpr CentredSeries kLgamma = {2147483648U, 3, true, kLgammaEven, kLgammaOdd};

// log2 tgamma x = (x - 1/2) log2 x - x log2 e + log2(2 pi) / 2 + P(1/x^2) / x from 13/4 on.
// The absolute error is under 2^-62.16.
inline constexpr Step kStirlingEvenSteps[] = {
    {306453U, false, 0},
    {3289048U, false, 0},
    {78693307U, false, 0},
    {3324317187U, false, 0},
    {354298936521U, false, 83},
    {191290190212913U, false, 44612},
    {8857195389305992430U, false, 2062266507},
};
inline constexpr Series kStirlingEven = {-2, kStirlingEvenSteps};
inline constexpr Step kStirlingOddSteps[] = {
    {1069259U, false, 0},     {15081195U, false, 0},         {467078599U, false, 0},
    {29678034364U, false, 7}, {6238766728698U, false, 1458}, {14404730576548901U, false, 3355170},
};
inline constexpr Series kStirlingOdd = {-2, kStirlingOddSteps};
inline constexpr CentredSeries kStirling = {203292672U, 20, true, kStirlingEven, kStirlingOdd};

// log2(2 pi f / sin(pi f)) = P(f^2) for |f| <= 1/2.
// The absolute error is under 2^-62.19.
inline constexpr Step kLogCosecantEvenSteps[] = {
    {9765896U, false, 0},
    {396893600U, false, 0},
    {17906760901U, false, 4},
    {839708152610U, false, 198},
    {42008235166041U, false, 9932},
    {2370027254907291U, false, 559419},
    {189139952547037418U, false, 44465882},
    {12081648939145622771U, false, 2847022290},
};
inline constexpr Series kLogCosecantEven = {1, kLogCosecantEvenSteps};
inline constexpr Step kLogCosecantOddSteps[] = {
    {1495808U, false, 0},
    {59792395U, false, 0},
    {2657799857U, false, 0},
    {121861754165U, false, 28},
    {5878095192573U, false, 1390},
    {308903600365817U, false, 72986},
    {19548311611900952U, false, 4607326},
    {3418558816910788439U, false, 799472734},
};
inline constexpr Series kLogCosecantOdd = {1, kLogCosecantOddSteps};
inline constexpr CentredSeries kLogCosecant = {536870912U, 7, false, kLogCosecantEven,
                                               kLogCosecantOdd};

}  // namespace spirv_fix_f64::fixed
