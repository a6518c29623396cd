title: Önbellekler ve Bellek İçi Depolar
introduction: >
  Bir önbellek ne kazandırır, ne zaman zarar verir, çökünce ne yitirir? Her ders bu sorulardan birini küçük bir deneyle
  yanıtlıyor. Sayılar benzetimden gelir; sayfanın altındaki ayarları oynatırsanız metin de onlarla değişir. Dersler
  birbirine dayandığı için [ilkinden](capacity-estimate.md) başlayın. Metinler bir dil modeliyle yazılmış ve çevrilmiştir.
author: deney projesi
license: MIT
